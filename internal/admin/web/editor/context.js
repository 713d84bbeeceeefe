// What helps to translate a message, beside it in the panel.
import { api, ApiError } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { readablePath } from '../lib/format.js';
import { language, link, textIn } from '../lib/session.js';
import { button, keyName, notice } from '../lib/widgets.js';
import { display } from './icu.js';
import { address } from './status.js';

const offer = (entry, text, use) => [
  use && button('Use', () => use(text), 'small.use'),
  h('p.text', textIn(language(entry.locale)), display(text)),
];

/** Translations of the same source text, and the pages that show the message. They fill in when they are known. */
export function contextSections(entry, use, signal) {
  const [sameSource, shownOn] = [h('section.same-source'), h('section.shown-on')];
  const page = (path) => h('li', h('a', { href: link('place', { ...address(entry), path, drafts: Boolean(entry.draft) }) }, readablePath(path)));
  api('GET', '/messages/context', { query: address(entry), signal }).then(({ same_source: others, pages }) => {
    fill(sameSource, others.length > 0 && [
      h('h3', 'The same source text elsewhere'),
      h('ul', others.map((other) => h('li.event', offer(entry, other.message, use), keyName(other)))),
    ]);
    fill(shownOn, pages.length > 0 && [h('h3', 'Edit it on a page that shows it'), h('ul.paths', pages.map(page))]);
  }, (error) => {
    if (!(error instanceof ApiError)) throw error;
  });
  return [sameSource, shownOn];
}

/** Asks the machine for a translation on request. Nothing is stored until the user takes and saves it. */
export function suggestion(entry, use) {
  const result = h('div.stack.tight', { 'aria-live': 'polite' });
  async function ask() {
    fill(result, notice('info', 'Asking the machine…'));
    try {
      const { message, problems } = await api('POST', '/machine/suggest', { json: address(entry) });
      fill(result, h('div.event', h('h3', 'Written by a machine: read it before you save it'), offer(entry, message, use)),
        problems.map(({ severity, text }) => notice(severity, text)));
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      fill(result, notice('error', error.message));
    }
  }
  return h('section.suggestion', button('Suggest by machine', ask, 'small.suggest'), result);
}
