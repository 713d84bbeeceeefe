// The rows of the dashboard's tables.
import { h } from '../lib/dom.js';
import { duration, number, percent, short } from '../lib/format.js';
import { link, session } from '../lib/session.js';
import { keyName } from '../lib/widgets.js';
import { quantile } from './measure.js';

const time = (ns) => (ns === null ? '–' : duration(ns));
const alarming = (n, show = number) => (n ? h('strong.bad', show(n)) : '0');

export const laneRow = (lane) => [
  h('strong', lane.lane),
  h('span.coverage',
    h('progress', { max: lane.limit, value: lane.active, 'aria-label': 'Slots in use' }),
    `${number(lane.active)} / ${number(lane.limit)}`,
    lane.limit < lane.slots && h('small', `of ${number(lane.slots)}`)),
  number(lane.waiting),
  alarming(lane.overdue),
  time(lane.wait),
  alarming(lane.refusals, short),
];

const classNames = { pass: 'With a pass', high: 'Browsing the site', normal: 'First visits', low: 'Bots and prefetches', unranked: 'Without waiting' };

/** Who gets in, over all lanes. */
export const classRows = (lanes) => Object.entries(classNames).map(([name, label]) => {
  const [started, refused] = ['started', 'refused'].map((count) => lanes.reduce((sum, lane) => sum + lane.classes[name][count], 0));
  return [label, short(started), alarming(refused, short), started + refused ? percent(started, started + refused) : '–'];
});

export function effortAsked(lanes) {
  const hashes = Math.max(0, ...lanes.filter((lane) => lane.refusals).map((lane) => lane.effort));
  if (!hashes) return 'Nobody is being asked for proof of work.';
  return `A refused visitor is asked for ${number(hashes)} hashes: about ${duration(hashes * 1000)} on a phone.`;
}

export const routeRow = ({ totals, pages, refused, latency }) => [
  h('code', totals.route),
  short(pages),
  alarming(refused, short),
  time(quantile(latency, 0.99)),
  percent(totals.cache_hits, totals.pages),
  totals.pages ? short(totals.redis_round_trips / totals.pages) : '–',
];

export const queueRow = (queue) => [
  h('strong', queue.name),
  number(queue.depth),
  queue.depth ? duration(queue.oldest_age_ns) : '–',
  short(queue.arrival_rate),
  `${queue.running} / ${queue.workers}`,
  queue.needed_workers > queue.workers ? alarming(queue.needed_workers) : number(queue.needed_workers),
  alarming(queue.dead),
];

export function missedRow({ locale, context, key, count }) {
  const name = keyName({ context, key });
  const href = link('messages', { locale, context, key, search: key });
  return [session.user.role === 'admin' ? h('a', { href }, name) : name, locale, short(count)];
}

export function serverRow(server, revision) {
  const [label, tone] =
    server.other_database ? ['another database', 'invalid']
    : !server.answered ? ['no answer', 'invalid']
    : server.reload_error ? ['reload failed', 'invalid']
    : server.revision < revision ? ['behind', 'outdated']
    : ['up to date', 'merged'];
  return [
    [h('strong', server.name), ` ${server.address || server.id.slice(0, 6)} `, server.self && h('small', 'this one'), server.reload_error && h('p.text.bad', server.reload_error)],
    h(`span.badge.${tone}`, label),
    number(server.revision),
  ];
}
