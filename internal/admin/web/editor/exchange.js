import { api, download } from '../lib/api.js';
import { fill, h, superseding } from '../lib/dom.js';
import { count, number } from '../lib/format.js';
import { session, textIn } from '../lib/session.js';
import { button, dialog, dialogActions, field, form, keyName, notice, select, toast, when } from '../lib/widgets.js';
import { diff } from './diff.js';

const pageSize = 100;

const formats = [
  ['json', 'JSON'],
  ['xlsx', 'Excel workbook, for translators'],
  ['xliff', 'XLIFF, for translation agencies'],
  ['po', 'PO, for gettext tools'],
  ['csv', 'CSV'],
];
const importable = '.xlsx,.csv,.tsv,.txt,.json,.arb,.po,.xlf,.xliff,.yaml,.yml,.toml';

const tick = (attributes, ...label) => h('label.tick', h('input', { type: 'checkbox', ...attributes }), label);

export function exportDialog({ locale, name }) {
  async function submit(values) {
    await download('/export', { locale, ...Object.fromEntries(values) });
    element.close();
  }
  const element = dialog(`Export ${name}`, form(submit,
    field('Format', select(formats, 'json', { name: 'format' })),
    tick({ name: 'edited', value: 'true' }, 'Only messages that were edited here'),
    tick({ name: 'plain', value: 'true' }, 'For the locales folder: leave out what a later import needs'),
    dialogActions(h('button.primary', 'Download'))));
}

/** Choosing a file runs the import dry and shows what it would do. The button saves exactly that, or shows it anew. */
export function importDialog(language, onimport) {
  const picker = h('input', { type: 'file', accept: importable, onchange: choose });
  const outcome = h('div.stack.tight.report', { 'aria-live': 'polite' }, h('p.hint', 'You will see what changes before anything is saved.'));
  const apply = h('button.primary', { disabled: true }, 'Import');
  const nextPreview = superseding();
  const element = dialog(`Import into ${language.name}`,
    form(submit, field('An Excel, CSV, XLIFF, PO or catalog file', picker), outcome, dialogActions(apply)));
  let file; // a copy, so that what is confirmed is what was previewed
  let shown; // the report on the screen
  const accepted = new Set();

  function send(query, signal) {
    const body = new FormData();
    body.append('file', file);
    body.append('accept', JSON.stringify([...accepted]));
    return api('POST', '/import', { query: { locale: language.locale, ...query }, file: body, signal });
  }

  async function choose() {
    const [chosen] = picker.files;
    if (!chosen) return;
    const signal = nextPreview();
    shown = undefined;
    accepted.clear();
    apply.disabled = true;
    fill(outcome, h('p.hint', `Reading ${chosen.name}…`));
    try {
      const content = await chosen.arrayBuffer();
      if (signal.aborted) return;
      file = new File([content], chosen.name);
      // With the copy in the picker, choosing the same file again, once mended, counts as a change.
      const transfer = new DataTransfer();
      transfer.items.add(file);
      picker.files = transfer.files;
      show(await send({ dry_run: true }, signal));
    } catch (error) {
      if (!signal.aborted) showRefusal(error);
    }
  }

  function showRefusal({ message, problem }) {
    fill(outcome, notice('error', message),
      listing(problem?.report?.invalid, ({ problems }) => problems.map(({ text }) => h('p', text))));
  }

  function show(report, ...preface) {
    shown = report;
    const { changes, conflicts, skipped, unchanged } = report;
    const doubtful = changes.filter(({ warnings }) => warnings);
    const summary = `${count(changes.length, 'message')} to change, ${number(unchanged)} unchanged.`;
    fill(outcome, preface,
      doubtful.length ? notice('warning', `${summary} ${number(doubtful.length)} with a warning, listed first.`) : notice('check', summary),
      listing([...doubtful, ...changes.filter(({ warnings }) => !warnings)], change),
      conflicts.length > 0 && conflictList(conflicts),
      skipped.length > 0 && notice('warning', `${count(skipped.length, 'row')} will be skipped.`),
      listing(skipped, ({ reason }) => h('p', reason)));
    updateButton();
  }

  function updateButton() {
    const total = shown.changes.length + accepted.size;
    apply.disabled = !total;
    apply.textContent = total ? `Import ${count(total, 'message')}` : 'Import';
  }

  const problems = ({ warnings = [] }) => warnings.map(({ severity, text }) => notice(severity, text));
  const change = (item) => [h('p.text', textIn(language), diff(item.current, item.imported)), problems(item)];
  const acceptable = ({ warnings = [] }) => warnings.every(({ severity }) => severity !== 'error');

  function conflictList(conflicts) {
    const redraws = [];
    const choices = conflicts.filter(acceptable);
    const all = tick({ onchange: (event) => settle(choices, event.target.checked) }, 'Replace all of them with the file’s text');
    function settle(items, accept) {
      for (const { id } of items) accepted[accept ? 'add' : 'delete'](id);
      for (const redraw of redraws) redraw();
      all.firstChild.checked = accepted.size === choices.length;
      updateButton();
    }
    // Only a text that is going to be replaced is struck out.
    function conflict(item) {
      const texts = h('div');
      const choice = tick({ disabled: !acceptable(item), onchange: (event) => settle([item], event.target.checked) }, 'Replace with the file’s text');
      const redraw = () => {
        choice.firstChild.checked = accepted.has(item.id);
        fill(texts, accepted.has(item.id) ? change(item) : [
          h('p', h('span.hint', 'Stays: '), h('bdi.text', textIn(language), item.current)),
          h('p.hint', 'In the file: ', h('bdi', textIn(language), item.imported)), problems(item)]);
      };
      redraws.push(redraw);
      redraw();
      return [h('p.hint', item.author ? `Changed by ${item.author} ` : 'Changed in the site’s files ', item.time && when(item.time)), texts, choice];
    }
    return [
      notice('warning', `${count(conflicts.length, 'edit')} in the file would replace text that has changed here. That text stays unless you tick it.`),
      listing(conflicts, conflict), choices.length > 1 && all];
  }

  async function submit() {
    let report;
    try {
      report = await send({ preview: shown.preview });
    } catch (error) {
      if (error.status !== 412) throw error;
      accepted.clear();
      return show(await send({ dry_run: true }, nextPreview()),
        notice('error', 'Nothing was imported: messages have changed since the preview. This is how it stands now.'));
    }
    element.close();
    const messages = count(report.changes.length, 'message');
    toast(session.user.role === 'translator' ? `Sent ${messages} for approval.` : `Imported ${messages}.`);
    await onimport();
  }
}

/** Lists rows of the file, a page at a time. */
function listing(items, describe) {
  if (!items?.length) return null;
  const list = h('ul.listing', { tabindex: 0 });
  function showFrom(start) {
    const end = start + pageSize;
    list.append(...items.slice(start, end).map((item) => h('li', keyName(item), item.line > 1 && h('span.hint', ` row ${item.line}`), describe(item))));
    if (end >= items.length) return;
    const more = h('li', button(`Show more of the other ${number(items.length - end)}`, () => {
      more.remove();
      showFrom(end);
      list.focus();
    }));
    list.append(more);
  }
  showFrom(0);
  return list;
}
