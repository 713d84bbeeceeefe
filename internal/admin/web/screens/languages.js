import { exportDialog, importDialog } from '../editor/exchange.js';
import { statuses } from '../editor/status.js';
import { fill, h } from '../lib/dom.js';
import { number } from '../lib/format.js';
import { icon } from '../lib/icons.js';
import { link, loadLanguages, session, sourceLanguage } from '../lib/session.js';
import { button, coverage, heading } from '../lib/widgets.js';

/** The coverage of each language, with import and export. */
export default function languages(root) {
  const grid = h('div.cards');
  const draw = () => fill(grid, session.languages.map((language) => languageCard(language, () => loadLanguages().then(draw))));
  fill(root, heading('Languages'), draw());
}

function languageCard(language, onimport) {
  const { locale, name, translated, total } = language;
  const found = Object.keys(statuses).filter((status) => language[status]);
  const badge = (status) =>
    h(`a.badge.${status}`, { href: link('messages', { locale, status }), title: statuses[status] }, `${number(language[status])} ${status}`);
  return h('section.card.language', { 'data-locale': locale },
    h('header',
      h('h2', h('a', { href: link('messages', { locale }), lang: locale }, name)),
      h('span.badge', locale), language === sourceLanguage() && h('span.badge', 'source')),
    h('div.coverage', coverage(language)),
    h('p.hint', `${number(translated)} of ${number(total)} messages`),
    h('div.badges', found.length ? found.map(badge) : h('span.badge.merged', 'nothing to do')),
    h('div.commands',
      language.editable && button([icon('upload'), 'Import'], () => importDialog(language, onimport), 'small.import'),
      button([icon('download'), 'Export'], () => exportDialog(language), 'small.export')));
}
