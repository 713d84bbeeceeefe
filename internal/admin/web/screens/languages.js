import { exportDialog, importDialog } from '../editor/exchange.js';
import { machineProgress, startMachine } from '../editor/machine.js';
import { statuses } from '../editor/status.js';
import { api, ApiError } from '../lib/api.js';
import { fill, h, sleep } from '../lib/dom.js';
import { count, number } from '../lib/format.js';
import { icon } from '../lib/icons.js';
import { link, loadLanguages, mayPublish, session, sourceLanguage } from '../lib/session.js';
import { button, confirmed, coverage, dialog, dialogActions, field, form, heading, toast } from '../lib/widgets.js';

/** The coverage of each language, and what can be done with a language as a whole. */
export default function languages(root, _, signal) {
  const grid = h('div.cards');
  const cards = new Map(); // by what they show, so that a card that has not changed keeps the focus
  fill(root, heading('Languages', session.user.role === 'admin' && button('Add a language', () => addDialog(refresh), 'primary.add')), grid);
  draw();
  followMachine();

  function draw() {
    session.languages.forEach((language, i) => {
      const shown = JSON.stringify(language);
      if (!cards.has(shown)) cards.set(shown, languageCard(language, refresh));
      if (!grid.children[i]) grid.append(cards.get(shown));
      else if (grid.children[i] !== cards.get(shown)) grid.children[i].replaceWith(cards.get(shown));
    });
  }

  async function refresh() {
    await loadLanguages();
    draw();
  }

  async function followMachine() {
    for (; !signal.aborted; await sleep(1000)) {
      if (!session.languages.some(({ machine }) => machine?.running)) continue;
      await refresh().catch((error) => {
        if (!(error instanceof ApiError)) throw error;
      });
    }
  }
}

function languageCard(language, onchange) {
  const { locale, name, translated, total, published, editable, missing, machine } = language;
  const source = language === sourceLanguage();
  const found = Object.keys(statuses).filter((status) => language[status]);
  const badge = (status) => h(`a.badge.${status}`,
    { href: status === 'draft' ? link('review', { locale }) : link('messages', { locale, status }), title: statuses[status] },
    status === 'draft' ? count(language.draft, 'draft') : `${number(language[status])} ${status}`);
  return h('section.card.language', { 'data-locale': locale },
    h('header',
      h('h2', h('a', { href: link('messages', { locale }), lang: locale }, name)),
      h('span.badge', locale), source && h('span.badge', 'source'),
      !published && h('span.badge.missing', { title: 'Visitors do not see this language.' }, 'unpublished')),
    h('div.coverage', coverage(language)),
    h('p.hint', `${number(translated)} of ${number(total)} messages`),
    h('div.badges', found.length ? found.map(badge) : h('span.badge.merged', 'nothing to do')),
    machine && machineProgress(language, onchange),
    h('div.commands',
      editable && button([icon('upload'), 'Import'], () => importDialog(language, onchange), 'small.import'),
      button([icon('download'), 'Export'], () => exportDialog(language), 'small.export'),
      session.machine && editable && mayPublish() && missing > 0 && !machine?.running && button('Draft by machine', () => startMachine(language, onchange), 'small.machine'),
      session.user.role === 'admin' && !source && button(published ? 'Unpublish' : 'Publish', () => togglePublished(language, onchange), 'small.publish')));
}

async function togglePublished({ locale, name, published, missing }, onchange) {
  const gaps = missing ? ` ${count(missing, 'message')} will show in another language.` : '';
  const agreed = published
    ? confirmed(`Unpublish ${name}?`, 'Its pages will answer 404 on every server. Its translations are kept.', 'Unpublish')
    : confirmed(`Publish ${name}?`, `Visitors and search engines will be offered it on every server.${gaps}`, 'Publish', 'primary');
  if (!(await agreed)) return;
  await api('PATCH', `/locales/${locale}`, { json: { published: !published } });
  toast(published ? 'Unpublished.' : 'Published.');
  await onchange();
}

function addDialog(onadd) {
  const names = new Intl.DisplayNames('en', { type: 'language', fallback: 'none' });
  const named = h('p.hint', { 'aria-live': 'polite' });
  function oninput({ target }) {
    try {
      fill(named, names.of(target.value.trim()));
    } catch {
      fill(named); // not a whole tag yet
    }
  }
  async function submit(values) {
    await api('POST', '/locales', { json: { locale: values.get('locale').trim() } });
    element.close();
    onadd();
  }
  const element = dialog('Add a language', form(submit,
    h('p.hint', 'Visitors see nothing of it until you publish it.'),
    field('Language tag, such as es or pt-BR', h('input', { name: 'locale', required: true, autocomplete: 'off', autocapitalize: 'none', spellcheck: 'false', oninput })),
    named,
    dialogActions(h('button.primary', 'Add'))));
}
