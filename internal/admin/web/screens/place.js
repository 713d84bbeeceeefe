import { fetchEntry, Panel } from '../editor/panel.js';
import { api, withQuery } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { chooseLanguage, language, remember, session } from '../lib/session.js';
import { empty, form, heading, keyName, languageSelect, toast } from '../lib/widgets.js';

const maxListed = 2000;

/**
 * A page of the site beside the editor. The page runs in a sandbox with an origin of its own, so its
 * scripts have no cookie and no way into this window. What it says is only ever taken as a proposal:
 * a key to open, or another page to show.
 */
export default async function place(root, params, signal) {
  let locale = chooseLanguage(params.locale).locale;
  let pages = [];
  let path;
  let frame;
  let scroll = 0;
  let selected;

  const suggestions = h('datalist', { id: 'pages' });
  const address = h('input.address', { list: 'pages', 'aria-label': 'Page', required: true, spellcheck: 'false' });
  const browsing = h('input', { type: 'checkbox', onchange: () => tell() });
  const picker = languageSelect(language(locale), switchLanguage);
  const stage = h('div.stage');
  const found = h('div.found');
  const outline = h('div.outline', h('h2', 'On this page'), h('p.hint', 'Click any text in the page, or choose it here.'), found);
  const side = h('div.side', outline);
  const bar = form(() => show(address.value), h('div.toolbar', address, suggestions, h('button', 'Open'), h('label.tick', browsing, 'Follow links')));
  fill(root, heading('Edit in place', picker), h('div.workspace', h('div.browser', bar, stage), side));

  addEventListener('message', ({ source, data }) => {
    if (source !== frame?.contentWindow) return;
    if (data?.type === 'ready') tell(scroll);
    if (data?.type === 'found' && Array.isArray(data.messages)) list(data.messages.slice(0, maxListed).map(proposed));
    if (data?.type === 'scroll') scroll = Number(data.top) || 0;
    // A proposal counts only while the user is in the frame, so a script cannot swap the message being typed.
    if (document.activeElement !== frame) return;
    if (data?.type === 'pick') open(proposed(data));
    if (data?.type === 'visit') show(String(data.path));
  }, { signal });

  await loadPages();
  show(params.path ?? pages[0] ?? '/');

  async function loadPages() {
    ({ pages } = await api('GET', '/pages', { query: { locale }, signal }));
    fill(suggestions, pages.map((page) => h('option', { value: readable(page) })));
  }

  async function switchLanguage(tag) {
    const position = pages.indexOf(path);
    locale = chooseLanguage(tag).locale;
    await loadPages();
    show(pages[position] ?? pages[0] ?? '/');
  }

  function show(typed) {
    const url = new URL(typed, location.origin);
    path = url.pathname + url.search;
    address.value = readable(path);
    const prefixed = session.languages.find((l) => l.locale.toLowerCase() === path.split('/')[1].toLowerCase());
    if (prefixed && prefixed.locale !== locale) {
      locale = picker.value = prefixed.locale;
      loadPages();
    }
    remember('place', { locale, path });
    scroll = 0;
    close();
    reload();
  }

  // A new frame each time keeps the preview out of the browser's history.
  function reload() {
    frame = h('iframe', { title: 'Preview of the page', sandbox: 'allow-scripts', src: withQuery('/api/preview', { path }) });
    fill(stage, frame);
  }

  function tell(top, reveal) {
    frame?.contentWindow.postMessage({ browsing: browsing.checked, selected, top, reveal }, '*');
  }

  function list(messages) {
    const item = (message) => h('button.row', { onclick: () => open(message, true) },
      h('span.meta', keyName(message), message.where && h('span.badge', message.where)),
      h('span.text', { dir: 'auto' }, message.text));
    fill(found, messages.length ? messages.map(item) : empty('This page shows no messages.'));
  }

  async function open({ context, key, locale: shownIn }, reveal) {
    const entry = await fetchEntry({ locale: shownIn || locale, context, key });
    if (!entry) return toast(`“${key}” is not in the site’s catalogs.`, 'warning');
    selected = { context, key };
    tell(undefined, reveal);
    const panel = new Panel(entry, { onchange: reload, onclose: leave });
    root.classList.add('editing');
    fill(side, panel.element);
    panel.focus();
  }

  function close() {
    selected = undefined;
    root.classList.remove('editing');
    fill(side, outline);
  }

  function leave() {
    const { key } = selected;
    close();
    tell();
    [...found.children].find((row) => row.querySelector('.key')?.lastChild.data === key)?.focus();
  }
}

/** Keeps, of what the frame says about a message, only short strings. */
function proposed(message) {
  return Object.fromEntries(['locale', 'context', 'key', 'text', 'where'].map((name) => [name, String(message?.[name] ?? '').slice(0, 2000)]));
}

/** Shows the letters of a translated slug rather than their escapes. */
function readable(path) {
  return path.replace(/(%[89a-f][\da-f])+/gi, (escaped) => new URLSearchParams(`=${escaped}`).get(''));
}
