import { api, withQuery } from '../lib/api.js';
import { fill, h, superseding } from '../lib/dom.js';
import { count, number } from '../lib/format.js';
import { textIn } from '../lib/session.js';
import { dialog, dialogActions, field, form, keyName, notice, select, toast } from '../lib/widgets.js';
import { diff } from './diff.js';

const maxShown = 100;

const formats = [
  ['json', 'JSON, for the locales folder'],
  ['xliff', 'XLIFF, for translation agencies'],
  ['po', 'PO, for gettext tools'],
  ['csv', 'CSV, for spreadsheets'],
];

export function exportDialog({ locale, name }) {
  function download(values) {
    h('a', { href: withQuery('/api/export', { locale, ...Object.fromEntries(values) }), download: true }).click();
    element.close();
  }
  const element = dialog(`Export ${name}`, form(download,
    field('Format', select(formats, 'json', { name: 'format' })),
    h('label.tick', h('input', { type: 'checkbox', name: 'edited', value: 'true' }), 'Only messages that were edited here'),
    dialogActions(h('button.primary', 'Download'))));
}

/** Choosing a file runs the import dry and shows what it would do; only the button saves. */
export function importDialog(language, onimport) {
  const picker = h('input', { type: 'file', accept: '.json,.po,.xlf,.xliff,.csv', required: true, onchange: rehearse });
  const overwrite = h('input', { type: 'checkbox', onchange: rehearse });
  const choice = h('label.tick', { hidden: true }, overwrite, 'Replace those edits too');
  const outcome = h('div.stack.tight.report', { 'aria-live': 'polite' }, h('p.hint', 'You will see what changes before anything is saved.'));
  const apply = h('button.primary', { disabled: true }, 'Import');
  const nextRehearsal = superseding();
  const element = dialog(`Import into ${language.name}`,
    form(submit, field('A JSON, PO, XLIFF or CSV file', picker), outcome, choice, dialogActions(apply)));

  function send(dry, signal) {
    const [file] = picker.files;
    const query = { locale: language.locale, format: file.name.split('.').at(-1), dry_run: dry, overwrite: overwrite.checked };
    return api('POST', '/import', { query, file, signal });
  }

  async function rehearse() {
    const signal = nextRehearsal();
    apply.disabled = true;
    if (!picker.files.length) return;
    try {
      const report = await send(true, signal);
      const [changes, conflicts] = [report.changes.length, report.conflicts.length];
      choice.hidden = !conflicts && !overwrite.checked;
      apply.disabled = !changes;
      fill(outcome,
        notice('check', `${count(changes, 'message')} to change, ${number(report.unchanged)} the same.`),
        differences(report.changes, language),
        conflicts > 0 && notice('warning', `${count(conflicts, 'edit')} made here may be newer than the file, and will stay.`),
        differences(report.conflicts, language));
    } catch (error) {
      if (!signal.aborted) fill(outcome, notice('error', error.message), faults(error.problem?.report?.invalid));
    }
  }

  async function submit() {
    const report = await send(false);
    element.close();
    toast(`Imported ${count(report.changes.length, 'message')}.`);
    await onimport();
  }
}

function listing(items, describe) {
  if (!items?.length) return null;
  return h('ul.listing', { tabindex: 0 },
    items.slice(0, maxShown).map((item) => h('li', keyName(item), describe(item))),
    items.length > maxShown && h('li.hint', `and ${number(items.length - maxShown)} more`));
}

const differences = (items, language) => listing(items, ({ current, imported }) => h('p.text', textIn(language), diff(current, imported)));
const faults = (items) => listing(items, ({ problems }) => problems.map(({ text }) => h('p', text)));
