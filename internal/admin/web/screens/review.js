import { diff } from '../editor/diff.js';
import { staleNotice } from '../editor/drafts.js';
import { display } from '../editor/icu.js';
import { address, badges } from '../editor/status.js';
import { api } from '../lib/api.js';
import { fill, h, oneAtATime, superseding } from '../lib/dom.js';
import { count, number } from '../lib/format.js';
import { chooseLanguage, language, link, loadLanguages, mayPublish, remember, session, sourceLanguage, textIn } from '../lib/session.js';
import { button, dialog, dialogActions, empty, field, form, heading, keyName, notice, select, toast, when } from '../lib/widgets.js';

const pageSize = 200;

/** The drafts of a language that wait for review, each beside its source and the live text. */
export default async function review(root, params, signal) {
  let { locale } = chooseLanguage(params.locale ?? session.languages.find(({ draft, editable }) => draft && editable)?.locale);
  const nextLoad = superseding();
  const body = h('div.card');
  const tools = h('div.tools');
  const approve = oneAtATime((entries) => decide('approve', entries));
  fill(root, heading('Review', tools), body);
  await load();

  async function load() {
    const { messages, total } = await api('GET', '/drafts', { query: { locale, limit: pageSize }, signal: AbortSignal.any([nextLoad(), signal]) });
    const options = session.languages.map((l) => [l.locale, `${l.locale} · \u2068${l.name}\u2069${l.draft ? ` (${number(l.draft)})` : ''}`]);
    const { returned } = language(locale);
    fill(tools,
      h('a', { href: link('place', { locale, drafts: true }) }, 'Preview the site with the drafts'),
      select(options, locale, { 'aria-label': 'Language', onchange }));
    fill(body,
      messages.length ? draftList(messages) : empty('No draft waits for review in this language.'),
      total > messages.length && h('p.more', `These are the first ${number(messages.length)} of ${number(total)}. The next appear as you deal with them.`),
      returned > 0 && h('p.more', h('a', { href: link('messages', { locale, status: 'returned' }) }, `${count(returned, 'draft')} returned`)));
  }

  function onchange(event) {
    ({ locale } = chooseLanguage(event.target.value));
    remember('review', { locale });
    return load();
  }

  function draftList(entries) {
    const reviews = mayPublish() && language(locale).editable;
    const ticks = entries.map(({ key }) => h('input', { type: 'checkbox', 'aria-label': `Select ${key}`, onchange: drawSelection }));
    const chosen = () => entries.filter((_, i) => ticks[i].checked);
    const all = h('input', { type: 'checkbox', onchange: selectAll });
    const label = h('span');
    const buttons = [button('Approve', () => approve(chosen()), 'primary.approve-selected'), button('Return…', () => returnDialog(chosen()), 'plain.return-selected')];

    function selectAll() {
      for (const tick of ticks) tick.checked = all.checked;
      drawSelection();
    }

    function drawSelection() {
      const { length } = chosen();
      [all.checked, all.indeterminate] = [length === entries.length, length > 0 && length < entries.length];
      fill(label, length ? `${number(length)} selected` : `Select all ${number(entries.length)}`);
      for (const each of buttons) each.disabled = !length;
    }

    drawSelection();
    const actions = (entry) => [button('Approve', () => approve([entry]), 'small.approve'), button('Return…', () => returnDialog([entry]), 'small.return')];
    return [
      reviews && h('div.commands.selection', h('label.tick', all, label), h('span.actions', buttons)),
      h('ol.drafts', entries.map((entry, i) => draftItem(entry, reviews && ticks[i], reviews && actions(entry)))),
    ];
  }

  function returnDialog(entries) {
    async function submit(values) {
      await decide('return', entries, { comment: values.get('comment').trim() });
      element.close();
    }
    const element = dialog(`Return ${count(entries.length, 'draft')}`, form(submit,
      field('What should change?', h('textarea', { name: 'comment', rows: 3, maxlength: 2000, dir: 'auto' })),
      dialogActions(h('button.primary', 'Return'))));
  }

  /** Names the versions that are on the screen, so that nothing unseen is decided. */
  async function decide(action, entries, more) {
    const drafts = entries.map(({ context, key, version, draft }) => ({ context, key, version, draft_version: draft.version }));
    try {
      await api('POST', `/drafts/${action}`, { json: { locale, drafts, ...more } });
      toast(`${action === 'approve' ? 'Approved' : 'Returned'} ${count(entries.length, 'draft')}.`);
    } finally {
      await loadLanguages();
      await load();
      root.focus({ preventScroll: true });
    }
  }
}

function draftItem(entry, tick, actions) {
  const { draft } = entry;
  return h('li.event.proposal', { 'data-key': entry.key },
    h('div.byline', tick,
      h('a', { href: link('messages', { ...address(entry), status: 'draft' }) }, keyName(entry)),
      badges({ statuses: [], draft }), draft.machine ? 'for' : 'by', h('strong', draft.author), when(draft.time),
      actions && h('span.actions', actions)),
    h('div.sides',
      h('p.text.original', textIn(sourceLanguage()), display(entry.source)),
      h('p.text', textIn(language(entry.locale)), entry.message ? diff(entry.message, draft.message) : display(draft.message))),
    staleNotice(draft),
    draft.problems?.map(({ severity, text }) => notice(severity, text)));
}
