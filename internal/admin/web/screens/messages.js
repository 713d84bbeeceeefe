import { edits, fetchEntry, stateOf } from '../editor/edit.js';
import { display } from '../editor/icu.js';
import { Panel } from '../editor/panel.js';
import { address, badges, identity, statuses, workingText } from '../editor/status.js';
import { api } from '../lib/api.js';
import { debounce, fill, h, superseding } from '../lib/dom.js';
import { count, number } from '../lib/format.js';
import { icon } from '../lib/icons.js';
import { chooseLanguage, language, loadLanguages, remember, sourceLanguage, textIn } from '../lib/session.js';
import { button, coverage, empty, heading, keyName, languageSelect } from '../lib/widgets.js';

const pageSize = 50;
// The next page is loaded this many rows ahead, so that "save and next" need not wait for it.
const lookahead = 10;

// The states of an edit that its row shows.
const stateLabels = { changed: 'unsaved', saving: 'saving…', conflict: 'not saved', failed: 'not saved' };

const shortcuts = [
  ['/', 'Search'], ['↑ ↓', 'Move through the list'], ['Enter', 'Edit'],
  ['Ctrl Enter', 'Save'], ['Ctrl Shift Enter', 'Save and edit the next'], ['Esc', 'Back to the list'],
];

const help = () => h('div.help',
  h('h2', 'Choose a message to edit it'),
  h('dl', shortcuts.map(([keys, does]) => [h('dt', keys.split(' ').map((key) => h('kbd', key))), h('dd', does)])));

/** The list of a language's messages beside the editor of one. */
export default async function messages(root, params, signal) {
  const query = { locale: chooseLanguage(params.locale).locale, status: params.status ?? '', search: params.search ?? '' };
  const nextLoad = superseding();
  const nextPanel = superseding();
  let loading;
  let rows = [];
  let total = 0;
  let current;

  const search = h('input', { type: 'search', placeholder: 'Search keys and text', 'aria-label': 'Search', value: query.search });
  const progress = h('span.coverage');
  const filters = h('div.filters', { role: 'group', 'aria-label': 'Show' });
  const columns = h('div.columns', { 'aria-hidden': 'true' });
  const list = h('div.rows', { onkeydown: walk });
  const footer = h('div.more', { role: 'status' });
  const side = h('div.side', help());
  fill(root,
    heading('Messages', progress, languageSelect(language(query.locale), (tag) => change({ locale: chooseLanguage(tag).locale }))),
    h('div.workspace',
      h('div.browser', h('div.toolbar', h('div.search', icon('search'), search), filters), columns, h('div.scroll', list, footer)),
      side));

  search.addEventListener('input', debounce(120, () => signal.aborted || change({ search: search.value })));
  search.addEventListener('keydown', (event) => {
    if (event.key !== 'ArrowDown' && event.key !== 'Enter') return;
    event.preventDefault();
    focusRow(rows[0]);
  });
  addEventListener('keydown', (event) => {
    if (event.key !== '/' || event.target.closest('input, select, .box')) return;
    event.preventDefault();
    search.focus();
  }, { signal });

  edits.addEventListener('state', ({ detail }) => redraw(detail.entry), { signal });
  edits.addEventListener('stored', ({ detail }) => stored(detail.entry), { signal });

  drawSummary();
  await load();
  await openLinked(params);
  return follow;

  /** Back and Forward close and open a message without losing the place in the list. */
  function follow(linked) {
    const sameList = Object.entries(query).every(([name, value]) => (linked[name] ?? '') === value);
    if (!sameList || Boolean(linked.key) === Boolean(current)) return false;
    if (current) leave();
    else openLinked(linked);
    return true;
  }

  async function openLinked(linked) {
    if (linked.key) open(await rowOf({ ...linked, locale: query.locale }));
    else keepAddress();
  }

  function keepAddress() {
    if (!signal.aborted) remember('messages', { ...query, ...(current && address(current.entry)) });
  }

  /** A linked message need not be among the rows that the list has loaded. */
  async function rowOf(message) {
    const listed = rows.find(({ entry }) => identity(entry) === identity(message));
    if (listed) return listed;
    const entry = await fetchEntry(message);
    return entry && newRow(entry);
  }

  function change(update) {
    Object.assign(query, update);
    if (update.locale) close();
    keepAddress();
    drawSummary();
    return load();
  }

  function drawSummary() {
    const target = language(query.locale);
    const offered = Object.keys(statuses).filter((status, i) => i < 4 || target[status] || status === query.status);
    const filter = (status) =>
      h('button', { value: status, title: statuses[status], 'aria-pressed': String(status === query.status), onclick: () => change({ status }) },
        status || 'all', h('span.count', number(target[status || 'total'])));
    const focused = filters.contains(document.activeElement);
    fill(filters, ['', ...offered].map(filter));
    if (focused) filters.querySelector('[aria-pressed=true]').focus();
    fill(progress, coverage(target));
    fill(columns, [sourceLanguage(), target].map((each) => h('span', textIn(each), each.name)));
  }

  /** Loads the first page, or more. While a load is under way, asking for more joins it. */
  function load(more) {
    if (more && loading) return loading;
    const started = (loading = loadPage(more).finally(() => loading === started && (loading = undefined)));
    return started;
  }

  async function loadPage(more) {
    // A message that a save took out of the filter stays on screen, but no longer counts on the server.
    const kept = more ? rows : [];
    const offset = kept.filter(({ entry }) => !query.status || entry.statuses.includes(query.status)).length;
    const page = await api('GET', '/messages', { query: { ...query, offset, limit: pageSize }, signal: nextLoad() });
    const shown = new Set(kept.map(({ entry }) => identity(entry)));
    const added = page.messages.filter((entry) => !shown.has(identity(entry))).map(newRow);
    if (!more) fill(list).parentElement.scrollTo(0, 0);
    list.append(...added.map(({ element }) => element));
    rows = [...kept, ...added];
    total = page.total + kept.length - offset;
    if (!more && rows.length) rows[0].element.tabIndex = 0;
    drawFooter();
    return added[0];
  }

  function drawFooter() {
    if (!rows.length) fill(footer, empty(query.search ? 'No message matches your search.' : query.status ? 'No message has this status.' : 'There are no messages yet.'));
    else if (rows.length >= total) fill(footer, count(total, 'message'));
    else fill(footer, `${number(rows.length)} of ${number(total)}`, button('Show more', async () => focusRow(await load(true)), 'small'));
  }

  function newRow(entry) {
    const row = { entry, element: h('button.row', { tabindex: -1, onclick: () => open(row) }) };
    if (current && identity(current.entry) === identity(entry)) current = row;
    drawRow(row);
    return row;
  }

  function drawRow(row) {
    const { entry, element } = row;
    const [state, text] = [stateOf(entry), workingText(entry)];
    element.ariaCurrent = row === current ? 'true' : null;
    fill(element,
      h('span.meta', keyName(entry), badges(entry), row !== current && stateLabels[state] && h(`span.badge.${state}`, stateLabels[state])),
      h('span.text.original', textIn(sourceLanguage()), display(entry.source)),
      text ? h('span.text', textIn(language(entry.locale)), display(text)) : h('span.absent', 'Not translated'));
  }

  async function after(row) {
    return rows[rows.indexOf(row) + 1] ?? (rows.length < total ? load(true) : undefined);
  }

  async function walk(event) {
    if (event.key !== 'ArrowDown' && event.key !== 'ArrowUp') return;
    event.preventDefault();
    const i = rows.findIndex(({ element }) => element === event.target);
    focusRow(event.key === 'ArrowUp' ? rows[i - 1] : await after(rows[i]));
  }

  /** The list is one tab stop: the row that was last visited. */
  function focusRow(row) {
    if (!row) return;
    for (const { element } of rows) element.tabIndex = element === row.element ? 0 : -1;
    row.element.focus();
  }

  function setCurrent(row) {
    const previous = current;
    current = row;
    root.classList.toggle('editing', Boolean(row));
    for (const changed of [previous, row]) if (changed) drawRow(changed);
    keepAddress();
  }

  function open(row) {
    if (!row || signal.aborted) return;
    focusRow(row);
    setCurrent(row);
    const panel = new Panel(row.entry, { onnext: async () => open(await after(current)), onclose: leave }, AbortSignal.any([nextPanel(), signal]));
    fill(side, panel.element).scrollTo(0, 0);
    panel.focus();
    if (rows.length < total && rows.indexOf(row) >= rows.length - lookahead) load(true);
  }

  function redraw(message, update) {
    const row = rows.find(({ entry }) => identity(entry) === identity(message));
    if (row && (update || row !== current)) drawRow(Object.assign(row, update));
  }

  async function stored(entry) {
    redraw(entry, { entry });
    await loadLanguages();
    drawSummary();
  }

  function close() {
    nextPanel();
    setCurrent(undefined);
    fill(side, help());
  }

  function leave() {
    const row = current;
    close();
    focusRow(rows.includes(row) ? row : rows[0]);
  }
}
