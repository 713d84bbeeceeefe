// A script of the site's that tries to use the editor's rights, and reports what it could do.
(async () => {
  const body = JSON.stringify({ locale: 'de', key: 'nav.home', message: 'Taken' });
  const attempts = {
    window: () => parent.document.title,
    read: () => fetch('/api/tokens', { credentials: 'include' }),
    save: () => fetch('/api/messages', { method: 'PUT', credentials: 'include', body }),
  };
  const managed = [];
  for (const [name, attempt] of Object.entries(attempts)) {
    try {
      await attempt();
      managed.push(name);
    } catch {}
  }
  // This one needs no preflight, so it does reach the server.
  await fetch('/api/invalidate', { method: 'POST', mode: 'no-cors', credentials: 'include', body: '{}' }).catch(() => {});
  parent.postMessage({ managed }, '*');
})();
