const whole = new Intl.NumberFormat('en');
const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
const relative = new Intl.RelativeTimeFormat('en', { numeric: 'auto' });

export const number = (n) => whole.format(n);
export const short = (n) => compact.format(Math.round(n * 100) / 100);
export const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? '' : 's'}`;

/** Rounds down, so that 100% means all. */
export const percent = (part, all) => (all ? `${Math.floor((100 * part) / all)}%` : '–');

const durationUnits = [[3600e9, 'h'], [60e9, 'min'], [1e9, 's'], [1e6, 'ms'], [1e3, 'µs']];

export function duration(ns) {
  const [size, unit] = durationUnits.find(([size]) => ns >= size) ?? durationUnits.at(-1);
  return ns ? `${Number((ns / size).toPrecision(ns < 10 * size ? 2 : 3))} ${unit}` : '0';
}

const agoUnits = [[86400, 'day'], [3600, 'hour'], [60, 'minute']];

export function ago(time) {
  const seconds = (Date.now() - new Date(time)) / 1000;
  const [size, unit] = agoUnits.find(([size]) => seconds >= size) ?? [];
  return size ? relative.format(-Math.floor(seconds / size), unit) : 'just now';
}

/** Shows the letters of a translated slug rather than their escapes. */
export const readablePath = (path) => path.replace(/(%[89a-f][\da-f])+/gi, (escaped) => new URLSearchParams(`=${escaped}`).get(''));
