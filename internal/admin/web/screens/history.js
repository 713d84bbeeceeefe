import { eventItems } from '../editor/events.js';
import { address } from '../editor/status.js';
import { api } from '../lib/api.js';
import { fill, h, oneAtATime, superseding } from '../lib/dom.js';
import { link, remember, session } from '../lib/session.js';
import { button, empty, heading, keyName, select, toast } from '../lib/widgets.js';

const pageSize = 50;

/** Every edit, newest first. */
export default async function changes(root, { locale = '' }) {
  const list = h('ol.events');
  const footer = h('div.more');
  const nextLoad = superseding();
  let latest;

  const options = [['', 'All languages'], ...session.languages.map((l) => [l.locale, `${l.locale} · ${l.name}`])];
  fill(root, heading('History', select(options, locale, { 'aria-label': 'Language', onchange })), h('div.card', list, footer));
  await load();

  function onchange(event) {
    locale = event.target.value;
    remember('history', { locale });
    return load();
  }

  async function load({ before, undone } = {}) {
    const { events } = await api('GET', '/history', { query: { locale, before, order: 'newest', files: true, limit: pageSize }, signal: nextLoad() });
    if (!before) {
      latest = new Map();
      fill(list);
    }
    list.append(...eventItems(events, { subject, apply: oneAtATime(apply), undone, latest }));
    fill(footer,
      !list.firstChild && empty('Nothing has been edited yet.'),
      events.length === pageSize && button('Show older', () => load({ before: events.at(-1).revision }), 'small'));
  }

  async function apply(event, change) {
    await change.send();
    toast(change.done);
    await load({ undone: change.undoes && event });
    root.focus();
  }
}

const subject = (event) => [
  h('a', { href: link('messages', { ...address(event), search: event.key }) }, keyName(event)),
  h('span.badge', event.locale),
];
