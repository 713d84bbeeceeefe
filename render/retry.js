(() => {
  const rank = document.currentScript.dataset.rank;
  const url = location.href;
  const tries = Number(/[?&]weir-retry=\d\.(\d)/.exec(document.referrer)?.[1] ?? 0);
  const retry = () => {
    history.replaceState(null, "", `?weir-retry=${rank}.${Math.min(tries + 1, 9)}`);
    location.replace(url);
  };
  if (tries < 4) setTimeout(retry, (2 + 3 * Math.random()) * 2 ** tries * 1000);
  addEventListener("click", (event) => {
    if (!event.target.closest('a[href=""]')) return;
    event.preventDefault();
    retry();
  });
})();
