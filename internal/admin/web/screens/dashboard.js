import { deadLetters, invalidateDialog, purgeDialog } from '../dashboard/actions.js';
import { chart } from '../dashboard/chart.js';
import { between } from '../dashboard/measure.js';
import { classRows, effortAsked, laneRow, missedRow, queueRow, routeRow, serverRow } from '../dashboard/rows.js';
import { api, ApiError } from '../lib/api.js';
import { fill, h, sleep } from '../lib/dom.js';
import { duration, number, percent, short } from '../lib/format.js';
import { session } from '../lib/session.js';
import { button, card, heading, notice, table } from '../lib/widgets.js';

const maxSamples = 120;
const maxRows = 8;
// How long a reading may take, in ms. While its database is frozen, a server needs four seconds.
const timeout = 5000;

const line = (field, label, tone) => ({ field, label, tone });

/** One server's numbers, read every second. */
export default function dashboard(root, _, signal) {
  const admin = session.user.role === 'admin';
  const health = h('span.badges');
  const reloads = h('div.failure', { role: 'status' });
  const failure = h('div.failure', { role: 'alert' });
  const tiles = h('dl.tiles');
  const charts = [
    chart('Requests per second', [
      line('pages', 'Pages', 'accent'), line('missing', 'Not found', 'violet'), line('refused', 'Refused', 'warn'), line('failed', 'Failed', 'bad'),
    ], short, 2),
    chart('Latency', [line('p50', 'Median', 'accent'), line('p99', '99th percentile', 'violet')], duration, 1e5),
    chart('Page slots', [line('active', 'Active', 'accent'), line('waiting', 'Waiting', 'warn')], short, 2),
  ];
  const lanes = table('Lanes', ['Lane', 'Active / limit', '#Waiting', '#Overdue', '#Wait p99', '#Refused/s'], 'No lanes.');
  const classes = table('Who gets in', ['Class', '#Served/s', '#Refused/s', '#Share served']);
  const effort = h('p.hint');
  const routes = table('Routes', ['Route', '#Pages/s', '#Refused/s', '#p99', '#Cached', '#Trips/page'], 'No page has been asked for yet.');
  const servers = table('Servers', ['Server', 'State', '#Revision'], 'Not known until this server answers.');
  const missed = table('Most-missed keys', ['Key', 'Language', '#Misses'], 'Every page has found its messages.');
  const queues = table('Job queues', ['Queue', '#Waiting', '#Oldest', '#New/s', '#Busy', '#Needed', '#Dead'], 'No queues to show.');
  const dead = admin && deadLetters();

  fill(root,
    heading('Dashboard', health, admin && [button('Invalidate…', invalidateDialog, 'plain.invalidate'), button('Purge…', purgeDialog, 'plain.purge')]),
    failure, reloads, tiles, h('div.charts', charts),
    h('div.pairs',
      h('div.stack', card('Lanes', lanes), card('Who gets in', classes, effort), card('Job queues', queues), dead),
      h('div.stack', card('Servers', servers), card('Busiest routes', routes), card('Most-missed keys', missed))));

  let samples = [];
  let previous;
  poll(1000, readStats, noteSilence);
  poll(3000, readServers, () => servers.update([]));
  if (dead) poll(3000, () => previous?.database_down || dead.update(signal));

  async function poll(ms, read, onfailure) {
    while (!signal.aborted) {
      try {
        await read();
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        onfailure?.(error);
      }
      await sleep(ms);
    }
  }

  async function readServers() {
    const answer = await api('GET', '/servers', { signal, timeout });
    servers.update(answer.servers.map((server) => serverRow(server, answer.revision)));
    const failed = answer.servers.filter((server) => server.reload_error).length;
    const warning = failed ? `The last reload failed on ${failed === 1 ? 'one server' : `${failed} servers`}, where the old files go on serving. The cause is under Servers.` : '';
    // A screen reader repeats whatever is filled in anew.
    if (reloads.textContent !== warning) fill(reloads, warning && notice('error', warning));
  }

  async function readStats() {
    const stats = await api('GET', '/stats', { signal, timeout });
    // After a restart, or from another server behind the same address, the counters cannot be compared.
    const comparable = previous && Math.abs(startOf(stats) - startOf(previous)) < 50;
    const sample = between(comparable ? previous : { ...stats, uptime_ns: -1 }, stats);
    previous = stats;
    fill(failure);
    plot(comparable ? sample : {});
    draw(stats, sample);
  }

  // The next reading is not compared with the last, which would average the silence away.
  function noteSilence(error) {
    previous = undefined;
    fill(failure, notice('error', error.message, ' The numbers below are old; still trying.'));
    fill(health, h('span.badge.invalid', 'No answer'));
    servers.update([]);
    plot({});
  }

  /** A sample without values is a gap in the charts. */
  function plot(sample) {
    samples = [...samples, { ...sample, time: Date.now() }].slice(-maxSamples);
    for (const each of charts) each.update(samples);
  }

  function draw(stats, sample) {
    fill(health, healthBadges(stats));
    fill(tiles, figures(stats, sample).map(([label, value]) => h('div.card', h('dt', label), h('dd', value))));
    lanes.update(sample.lanes.map(laneRow));
    classes.update(classRows(sample.lanes));
    fill(effort, effortAsked(sample.lanes));
    routes.update(sample.routes.toSorted(busiestFirst).slice(0, maxRows).map(routeRow));
    queues.update(stats.jobs?.queues?.map(queueRow) ?? []);
    if (!missed.querySelector('a:focus, a:hover')) missed.update(stats.catalog.most_missed?.slice(0, maxRows).map(missedRow) ?? []);
  }
}

const startOf = (stats) => new Date(stats.time) - stats.uptime_ns / 1e6;
const busiestFirst = (a, b) => b.pages + b.refused - (a.pages + a.refused) || b.totals.pages - a.totals.pages;

const figures = (stats, sample) => [
  ['Cache hits', sample.cached === null ? '–' : percent(sample.cached, 1)],
  ['Redis trips per page', sample.trips === null ? '–' : short(sample.trips)],
  ['CPU', percent(Math.min(sample.cpu, 1), 1)],
  ['Memory', `${number(Math.round(stats.memory_bytes / 2 ** 20))} MB`],
  ['Catalog revision', number(stats.catalog.revision)],
  ['Uptime', duration(stats.uptime_ns)],
];

function healthBadges({ database_down, catalog, redis, throttle }) {
  const badge = (name, up) => h(`span.badge.${up ? 'merged' : 'invalid'}`, `${name} ${up ? 'up' : 'down'}`);
  return [
    throttle.overloaded && h('span.badge.invalid', 'Over a CPU or memory threshold'),
    badge('Database', !database_down && !catalog.source_down),
    redis && badge('Redis', redis.up),
  ];
}
