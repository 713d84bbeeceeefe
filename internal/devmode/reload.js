// Reloads the page when the site changes, and shows its problems over it.
(() => {
  const { src, dataset: { build } } = document.currentScript;

  // A constructed sheet passes a content security policy that forbids inline styles.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`
    dialog { box-sizing: border-box; width: min(56rem, 100% - 2rem); padding: 1.5rem; direction: ltr; text-align: left;
      border: 0; border-top: 5px solid #ff6b62; border-radius: 10px; outline: 0; background: #1b1d22; color: #e9eaee; font: 15px/1.5 system-ui, sans-serif; }
    dialog::backdrop { background: #000a; }
    header { display: flex; align-items: start; justify-content: space-between; gap: 1rem; }
    h1 { margin: 0; font-size: 18px; }
    h2 { margin: 1.5rem 0 0; color: #8fc7ff; font: 600 14px ui-monospace, monospace; overflow-wrap: anywhere; }
    p { margin: .25rem 0 0; white-space: pre-wrap; overflow-wrap: anywhere; }
    header p { color: #a5a9b4; }
    pre { margin: .75rem 0 0; padding: .5rem 0; overflow-x: auto; border-radius: 6px; background: #111317; color: #a5a9b4; font: 13px/1.6 ui-monospace, monospace; }
    pre > * { display: block; box-sizing: border-box; width: max-content; min-width: 100%; padding: 0 .75rem; }
    mark { background: #ff6b6230; color: #fff; }
    button { padding: .3rem .8rem; border: 1px solid #484c57; border-radius: 6px; background: none; color: inherit; font: inherit; cursor: pointer; }
    .warnings dialog { border-color: #f2c14e; }
    .warnings mark { background: #f2c14e30; }
    .badge { position: fixed; z-index: 2147483647; bottom: 1rem; left: 1rem; direction: ltr; border: 0; background: #ff6b62; color: #1b1d22; font: 600 14px/1.5 system-ui, sans-serif; }
    .warnings .badge { background: #f2c14e; }`);

  const element = (name, ...children) => {
    const made = document.createElement(name);
    made.append(...children);
    return made;
  };

  const describe = ({ file, line, text, source = [] }) => {
    const lines = source.map((l) => element(l.number === line ? "mark" : "span", `${String(l.number).padStart(4)}  ${l.text}`));
    return element("section", element("h2", line ? `${file}:${line}` : file), element("p", text), lines.length ? element("pre", ...lines) : "");
  };

  let overlay;
  function show({ loaded, problems }) {
    overlay?.remove();
    if (!problems?.length) return;
    const errors = problems.filter((p) => p.severity === "error").length;
    const close = element("button", "Close");
    const title = element("h1", !loaded ? "The site does not load" : errors ? "The site has errors" : "The site has warnings");
    const hint = element("p", "Save a fix, and this page will reload.");
    const dialog = element("dialog", element("header", element("div", title, hint), close), ...problems.map(describe));
    close.onclick = () => dialog.close();
    const count = errors || problems.length;
    const badge = element("button", `${count} ${errors ? "error" : "warning"}${count > 1 ? "s" : ""}`);
    badge.className = "badge";
    badge.onclick = () => dialog.showModal();
    const both = element("div", dialog, badge);
    both.className = errors ? "" : "warnings";
    overlay = element("weir-errors");
    const root = overlay.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [sheet];
    root.append(both);
    document.documentElement.append(overlay);
    // Warnings wait in the badge, so that they do not hide the page at each save.
    if (errors) dialog.showModal();
  }

  // Only visible tabs listen, because a browser allows a site just six connections.
  let events;
  function listen() {
    events?.close();
    if (document.hidden) return;
    events = new EventSource(new URL("events", src));
    // A browser gives up after an answer that is no stream, as one may be while the site restarts.
    events.onerror = ({ target }) => target.readyState === EventSource.CLOSED && setTimeout(listen, 250);
    events.onmessage = ({ data }) => {
      const state = JSON.parse(data);
      if (state.build === build) show(state);
      else location.reload();
    };
  }
  document.addEventListener("visibilitychange", listen);
  listen();
})();
