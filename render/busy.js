/* The busy page's script. If the page has a puzzle, it comes after solve.js, earns a pass and
   retries at once. With no puzzle, or no cookies, it retries four times with backoff. */
(async () => {
  const { rank, puzzle, form } = document.currentScript.dataset;
  const url = location.href;
  const [, waits = 0, solves = 0] = (/[?&]weir-retry=\d\.(\d)\.(\d)/.exec(document.referrer) || []).map(Number);
  const show = (name, shown) => {
    for (const part of document.querySelectorAll(`[data-busy="${name}"]`)) part.hidden = !shown;
  };
  let sent;

  /* To a server any reload looks like navigation within the site. So a retry first moves to an
     address that names its class and its attempts, which then arrives as the Referer. A form is
     reloaded instead, which makes the browser send what was typed once more. */
  const retry = (waits, solves) => {
    if (form) {
      /* With the offer gone, a second click cannot send it twice. */
      show("form", false);
      show("stopped", false);
      if (!sent) location.reload();
      sent = true;
      return;
    }
    history.replaceState(null, "", `?weir-retry=${rank}.${waits}.${solves}`);
    location.replace(url);
  };
  addEventListener("click", (event) => {
    if (!event.target.closest('a[href=""]')) return;
    event.preventDefault();
    retry(waits, 0);
  });
  const stop = () => {
    show("waiting", false);
    show("stopped", true);
    if (document.querySelector('a[href=""]')) return;
    document.body.append(Object.assign(document.createElement("a"), { href: "", textContent: "\u21bb" }));
  };

  const solved = puzzle && (solves < 3 || waits < 4) && await solve(puzzle).catch(() => false);
  if (form) {
    if (solved && performance.getEntriesByType("navigation")[0].type != "reload") retry();
    else stop();
  } else if (solved && solves < 3) {
    retry(waits, solves + 1);
  } else if (waits < 4) {
    setTimeout(retry, (2 + 3 * Math.random()) * 2 ** waits * 1000, waits + 1, solves);
  } else {
    stop();
  }
})();
