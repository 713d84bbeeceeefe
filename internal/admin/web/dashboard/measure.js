// Turns two readings of /api/stats, whose counters only grow, into what happened between them.

const firstBound = 16_000; // ns; each bucket of a histogram ends at twice the one before

const total = (items, value) => items.reduce((sum, item) => sum + value(item), 0);
const bucketsSince = (now, then) => now.buckets.map((n, i) => n - (then?.buckets[i] ?? 0));

/** The duration below which the share q lies, or null if nothing was timed. */
export function quantile(buckets, q) {
  let rank = q * total(buckets, (n) => n);
  for (const [i, n] of buckets.entries()) {
    const upper = firstBound * 2 ** i;
    const lower = i ? upper / 2 : 0;
    if (n && rank <= n) return lower + ((upper - lower) * rank) / n;
    rank -= n;
  }
  return null;
}

export function between(then, now) {
  const seconds = (now.uptime_ns - then.uptime_ns) / 1e9;
  const earlier = new Map(then.traffic.routes?.map((route) => [route.route, route]));
  const routes = (now.traffic.routes ?? []).map((route) => routeBetween(earlier.get(route.route), route, seconds));
  const lanes = (now.lanes ?? []).map((lane, i) => laneBetween(then.lanes[i], lane, seconds));
  const sum = (name) => total(routes, (route) => route[name]);
  const latency = routes[0]?.latency.map((_, i) => total(routes, (route) => route.latency[i])) ?? [];
  const pages = sum('pages');
  return {
    routes,
    lanes,
    pages,
    failed: sum('failed'),
    refused: sum('refused') + (now.traffic.rate_limited - then.traffic.rate_limited) / seconds,
    missing: (now.traffic.not_found - then.traffic.not_found) / seconds,
    cached: pages ? sum('cached') / pages : null,
    trips: pages ? sum('trips') / pages : null,
    p50: quantile(latency, 0.5),
    p99: quantile(latency, 0.99),
    active: total(lanes, (lane) => lane.active),
    waiting: total(lanes, (lane) => lane.waiting),
    cpu: (now.traffic.cpu_seconds - then.traffic.cpu_seconds) / seconds / (now.traffic.procs || 1),
  };
}

function routeBetween(then, now, seconds) {
  const rate = (name) => (now[name] - (then?.[name] ?? 0)) / seconds;
  return {
    totals: now,
    pages: rate('pages'),
    refused: rate('refused'),
    failed: rate('failed'),
    cached: rate('cache_hits'),
    trips: rate('redis_round_trips'),
    latency: bucketsSince(now.latency, then?.latency),
  };
}

function laneBetween(then, now, seconds) {
  const refusals = (lane) => total(Object.values(lane.refused), (n) => n);
  return {
    ...now,
    classes: Object.fromEntries(Object.entries(now.classes).map(([name, { started, refused }]) =>
      [name, { started: (started - then.classes[name].started) / seconds, refused: (refused - then.classes[name].refused) / seconds }])),
    refusals: (refusals(now) - refusals(then)) / seconds,
    wait: quantile(bucketsSince(now.queue_wait, then.queue_wait), 0.99),
  };
}
