import { edits, fetchEntry } from '../editor/edit.js';
import { Panel } from '../editor/panel.js';
import { api, ApiError, withQuery } from '../lib/api.js';
import { fill, h, superseding } from '../lib/dom.js';
import { readablePath } from '../lib/format.js';
import { chooseLanguage, language, mayPublish, remember, session } from '../lib/session.js';
import { empty, form, heading, keyName, languageSelect, notice, toast } from '../lib/widgets.js';

const maxListed = 2000;

/**
 * A page of the site beside the editor. The page runs in a sandbox with an origin of its own, so its
 * scripts have no cookie and no way into this window. What it says is only ever taken as a proposal:
 * a key to open, or another page to show.
 */
export default async function place(root, params, signal) {
  let locale = chooseLanguage(params.locale).locale;
  let path;
  let frame;
  let ready; // whether the frame has spoken
  let view; // how far the page is scrolled, and which of its sections are open
  let selected;
  const nextPanel = superseding();

  const suggestions = h('datalist', { id: 'pages' });
  const address = h('input.address', { list: 'pages', 'aria-label': 'Page', required: true, spellcheck: 'false' });
  const browsing = h('input', { type: 'checkbox', onchange: () => tell() });
  const drafts = h('input', { type: 'checkbox', checked: Boolean(params.drafts) || !mayPublish(), onchange: reload });
  const picker = languageSelect(language(locale), (tag) => show(path, tag));
  const stage = h('div.stage');
  const found = h('div.found');
  const outline = h('div.outline', h('h2', 'On this page'), h('p.hint', 'Click any text in the page, or choose it here.'), found);
  const side = h('div.side', outline);
  const bar = form(() => show(address.value), h('div.toolbar',
    address, suggestions, h('button', 'Open'), h('label.tick', browsing, 'Follow links'), h('label.tick', drafts, 'Show drafts')));
  fill(root, heading('Edit in place', picker), h('div.workspace', h('div.browser', bar, stage), side));

  addEventListener('message', ({ source, data }) => {
    if (source !== frame?.contentWindow) return;
    if (data?.type === 'ready' && !ready) arrived(String(data.path));
    if (data?.type === 'found' && Array.isArray(data.messages)) list(data.messages.slice(0, maxListed).map(proposed));
    if (data?.type === 'view' && Array.isArray(data.open)) view = { top: Number(data.top) || 0, open: data.open.slice(0, maxListed).map(Boolean) };
    // A proposal counts only while the user is in the frame, so a script cannot swap the message being typed.
    if (document.activeElement !== frame) return;
    if (data?.type === 'pick') open(proposed(data));
    if (data?.type === 'visit') show(String(data.path));
  }, { signal });
  edits.addEventListener('stored', ({ detail }) => {
    if (detail.entry.draft) drafts.checked = true;
    reload();
  }, { signal });

  const pages = await loadPages();
  show(params.path ?? pages[0] ?? '/');
  if (params.key) await open({ context: '', ...params, locale }, true);

  async function loadPages() {
    const answer = await api('GET', '/pages', { query: { locale }, signal });
    fill(suggestions, answer.pages.map((page) => h('option', { value: readablePath(page) })), h('option', { value: answer.not_found }, 'The 404 page'));
    return answer.pages;
  }

  /** Shows a page in a language: by default the one that the path names, or else the chosen one. */
  function show(typed, tag) {
    path = pathOf(typed);
    const wanted = tag ?? languageIn(path);
    if (wanted && wanted !== locale) {
      locale = picker.value = chooseLanguage(wanted).locale;
      loadPages();
    }
    view = undefined;
    close();
    reload();
  }

  function keepAddress() {
    if (!signal.aborted) remember('place', { locale, path, drafts: drafts.checked, ...selected });
  }

  // A new frame each time keeps the preview out of the browser's history.
  function reload() {
    const query = { path, locale, drafts: drafts.checked };
    ready = false;
    frame = h('iframe.loading', {
      title: 'Preview of the page', sandbox: 'allow-scripts', src: withQuery('/api/preview', query), onload: ({ target }) => explain(target, query),
    });
    fill(stage, frame);
    address.value = readablePath(path);
    keepAddress();
  }

  function arrived(at) {
    ready = true;
    frame.className = '';
    address.value = readablePath((path = pathOf(at)));
    keepAddress();
    tell({ view, reveal: !view });
  }

  /** A frame cannot tell why it was refused, so one that stays silent is asked for again. */
  async function explain(loaded, query) {
    try {
      if (!ready) await api('GET', '/preview', { query, signal, read: (response) => response.blob() });
      loaded.className = '';
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (loaded === frame) fill(stage, notice('error', error.message));
    }
  }

  function tell(more) {
    frame?.contentWindow?.postMessage({ browsing: browsing.checked, selected, ...more }, '*');
  }

  function list(messages) {
    const item = (message) => h('button.row', { onclick: () => open(message, true) },
      h('span.meta', keyName(message), message.where && h('span.badge', message.where)),
      h('span.text', { dir: 'auto' }, message.text));
    fill(found, messages.length ? messages.map(item) : empty('This page shows no messages.'));
  }

  async function open({ context, key, locale: shownIn }, reveal) {
    const current = AbortSignal.any([nextPanel(), signal]);
    side.inert = root.classList.contains('editing'); // typing must not go on in the message that is being left
    const entry = await fetchEntry({ locale: shownIn || locale, context, key }).catch((error) => {
      close();
      throw error;
    });
    if (current.aborted) return;
    if (!entry) {
      toast(`“${key}” is not in the site’s catalogs.`, 'warning');
      return close();
    }
    selected = { context, key };
    const panel = new Panel(entry, { onclose: leave }, current);
    setSide(panel.element);
    panel.focus();
    tell({ reveal });
  }

  function setSide(content) {
    root.classList.toggle('editing', content !== outline);
    side.inert = false;
    fill(side, content);
    keepAddress();
  }

  function close() {
    nextPanel();
    selected = undefined;
    setSide(outline);
  }

  function leave() {
    const { key } = selected;
    close();
    tell();
    [...found.children].find((row) => row.querySelector('.key')?.lastChild.data === key)?.focus();
  }
}

/** The language that a path names. The site may lie under a path of its own, so any segment may. */
function languageIn(path) {
  const named = (segment) => session.languages.find(({ locale }) => locale.toLowerCase() === segment.toLowerCase());
  return path.split(/[/?]/).map(named).find(Boolean)?.locale;
}

function pathOf(address) {
  const url = new URL(address, location.origin);
  return url.pathname + url.search;
}

/** Keeps, of what the frame says about a message, only short strings. */
function proposed(message) {
  return Object.fromEntries(['locale', 'context', 'key', 'text', 'where'].map((name) => [name, String(message?.[name] ?? '').slice(0, 2000)]));
}
