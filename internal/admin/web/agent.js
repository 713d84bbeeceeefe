// Runs inside the preview's sandbox, beside the site's own scripts and with no more rights than they.
// It turns the invisible marks around each message (see preview.go) into ranges that can be clicked.
(() => {
  const marks = /\u{E0001}([\u{E0020}-\u{E007E}]*)\u{E007F}|\u2064/gu;
  const pointed = new Highlight();
  const chosen = new Highlight();
  const tell = (message) => parent.postMessage(message, '*');
  const { path } = document.currentScript.dataset; // after any redirect
  let spots = []; // {locale, context, key, text, where, and a range or an element}
  let browsing = false;

  function decode(mark) {
    const ascii = Array.from(mark, (c) => String.fromCharCode(c.codePointAt(0) - 0xe0000)).join('');
    const [locale, context, key] = ascii.split('/').map(decodeURIComponent);
    return { locale, context, key };
  }

  function scan(root) {
    const open = [];
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
    for (let node = root; node; node = walker.nextNode()) {
      if (node.nodeType === Node.ELEMENT_NODE) scanAttributes(node);
      else if (node.nodeType === Node.TEXT_NODE && !node.parentElement?.closest('script, style')) scanText(node, open);
    }
  }

  function scanAttributes(element) {
    for (const attribute of element.attributes) {
      const text = attribute.value.replace(marks, '');
      if (text === attribute.value) continue;
      const where = element.localName === 'meta' ? element.name || 'meta' : attribute.name;
      for (const [, mark] of attribute.value.matchAll(marks)) if (mark) spots.push({ ...decode(mark), text, where, element });
      attribute.value = text;
    }
  }

  // A message with tags ends in another text node than it starts in, so open outlives the call.
  function scanText(node, open) {
    const found = [...node.data.matchAll(marks)];
    if (!found.length) return;
    node.data = node.data.replace(marks, '');
    let removed = 0;
    for (const { 0: whole, 1: mark, index } of found) {
      if (mark) {
        const spot = { ...decode(mark), range: new Range(), where: node.parentElement?.closest('title, option')?.localName };
        spot.range.setStart(node, index - removed);
        open.push(spot);
        spots.push(spot);
      } else if (open.length) {
        const spot = open.pop();
        spot.range.setEnd(node, index - removed);
        spot.text = spot.range.toString();
      }
      removed += whole.length;
    }
  }

  function report() {
    spots = spots.filter(({ element, range }) => (element ? element.isConnected : !range.collapsed));
    const unique = new Map();
    for (const spot of spots) {
      const id = JSON.stringify([spot.context, spot.key]);
      if (!unique.has(id)) unique.set(id, describe(spot));
    }
    tell({ type: 'found', messages: [...unique.values()] });
  }

  const describe = ({ locale, context, key, text, where }) => ({ locale, context, key, text, where });

  const holder = ({ element, range }) => element ?? range.startContainer.parentElement;

  /**
   * The message whose text is under the pointer, or else one in an attribute of an element there, or else
   * that of the control there. The click's target alone would not do: a link may be stretched over a whole card.
   */
  function spotAt({ clientX: x, clientY: y, target }) {
    const under = (box) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
    const texts = spots.filter((spot) => spot.range && [...spot.range.getClientRects()].some(under) && holder(spot).checkVisibility());
    const control = target.closest('a, button, input, textarea, select');
    for (const layer of document.elementsFromPoint(x, y)) {
      const spot = texts.findLast(({ range }) => range.intersectsNode(layer)) ??
        (layer.matches('a, button, img, svg, input, textarea, select') || layer === target ? spots.find(({ element }) => element === layer) : undefined);
      if (spot) return spot;
      if (['fixed', 'sticky'].includes(getComputedStyle(layer).position)) break; // it hides what scrolls beneath it
    }
    return spots.find(({ range }) => range && control?.contains(range.startContainer));
  }

  /** Opens whatever is closed around an element. */
  function disclose(element) {
    for (let inner = element; inner.parentElement; inner = inner.parentElement) {
      if (inner.parentElement.matches('details') && !inner.matches('summary')) inner.parentElement.open = true;
      if (inner.matches('[popover]:not(:popover-open)')) inner.showPopover();
    }
  }

  const sections = () => [...document.querySelectorAll('details')];

  function mark(highlight, name, marked) {
    highlight.clear();
    for (const element of document.querySelectorAll(`[${name}]`)) element.removeAttribute(name);
    for (const { range, element } of marked) {
      if (range) highlight.add(range);
      else element.setAttribute(name, '');
    }
  }

  addEventListener('pointermove', (event) => {
    const spot = !browsing && spotAt(event);
    mark(pointed, 'data-weir-pointed', spot ? [spot] : []);
    document.documentElement.toggleAttribute('data-weir-pointing', Boolean(spot));
  });

  addEventListener('click', (event) => {
    const spot = !browsing && spotAt(event);
    const link = event.target.closest('a[href]');
    if (!spot && !link) return;
    if (link || !event.target.closest('summary')) event.preventDefault(); // a summary still opens its section
    event.stopImmediatePropagation();
    if (spot) return tell({ type: 'pick', ...describe(spot) });
    const url = new URL(link.href);
    if (link.getAttribute('href').startsWith('#')) document.getElementById(url.hash.slice(1))?.scrollIntoView();
    else if (url.host === location.host) tell({ type: 'visit', path: url.pathname + url.search });
  }, true);

  // The editor hands this view back to the page that it loads after a save.
  const tellView = () => tell({ type: 'view', top: scrollY, open: sections().map(({ open }) => open) });
  addEventListener('scroll', tellView);
  addEventListener('toggle', tellView, true);

  addEventListener('message', ({ source, data }) => {
    if (source !== parent || !data || !('browsing' in data)) return;
    browsing = data.browsing;
    const selected = spots.filter(({ context, key }) => key === data.selected?.key && context === data.selected.context);
    mark(chosen, 'data-weir-chosen', selected);
    if (data.view) {
      sections().forEach((section, i) => (section.open = data.view.open[i] ?? section.open));
      scrollTo({ top: data.view.top, behavior: 'instant' });
    }
    if (!selected.length) return;
    const shown = selected.map(holder).find((element) => element.checkVisibility()) ?? holder(selected[0]);
    disclose(shown);
    if (data.reveal) shown.scrollIntoView({ block: 'center', behavior: 'instant' });
  });

  const style = new CSSStyleSheet();
  style.replaceSync(`
    ::highlight(weir-pointed) { background: #a5ecf7; color: #06303a }
    ::highlight(weir-chosen) { background: #ffe58a; color: #332700 }
    [data-weir-pointed], [data-weir-chosen] { outline: 2px solid #15aabf !important; outline-offset: 2px }
    [data-weir-pointing] * { cursor: pointer !important }`);
  document.adoptedStyleSheets.push(style);
  CSS.highlights.set('weir-pointed', pointed).set('weir-chosen', chosen);

  scan(document.documentElement);
  report();
  tell({ type: 'ready', path });

  // The site's scripts may insert messages later.
  new MutationObserver((changes) => {
    const before = spots.length;
    for (const { addedNodes } of changes) addedNodes.forEach(scan);
    if (spots.length > before) report();
  }).observe(document.documentElement, { childList: true, subtree: true });
})();
