import { fill, h, svg } from '../lib/dom.js';

const shortestWindow = 20_000; // ms
const [width, height] = [600, 100];

/** The round number that an axis ends on. */
function ceiling(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * [1, 2, 3, 4, 6, 8, 10].find((step) => step * power >= value);
}

/**
 * A live chart of some fields of the samples; lines is [{field, label, tone}]. The legend shows the
 * latest values, or those under the pointer. Its update method takes the samples, oldest first.
 */
export function chart(title, lines, show, least = 1) {
  const legend = h('dl.legend');
  const plot = svg('svg', { viewBox: `0 0 ${width} ${height}`, preserveAspectRatio: 'none', role: 'img', 'aria-label': title });
  const scale = h('div.scale', { 'aria-hidden': 'true' });
  const axis = h('div.axis', { 'aria-hidden': 'true' });
  const element = h('section.card.chart', h('h2', title), legend, h('div.plot', scale, plot, axis));
  let samples = [];
  let pointer = null; // from 0 at the left edge to 1 at the right

  plot.addEventListener('pointermove', (event) => point(event.offsetX / plot.clientWidth));
  plot.addEventListener('pointerleave', () => point(null));

  function point(position) {
    pointer = position;
    draw();
  }

  function draw() {
    const now = samples.at(-1)?.time ?? 0;
    const span = Math.max(shortestWindow, now - (samples[0]?.time ?? 0));
    const top = ceiling(Math.max(least, ...samples.flatMap((sample) => lines.map(({ field }) => sample[field] ?? 0))));
    const x = (sample) => width * (1 - (now - sample.time) / span);
    const shown = pointer === null ? samples.at(-1) : samples.find((sample) => x(sample) >= pointer * width);
    const trace = ({ field, tone }) =>
      stretches(samples, field).map((stretch) => {
        const points = stretch.map((sample) => `${x(sample)} ${height * (1 - sample[field] / top)}`).join('L');
        return svg(`g.${tone}`,
          svg('path.area', { d: `M${points}V${height}H${x(stretch[0])}z` }),
          svg('path.line', { d: `M${points}h0` }));
      });
    fill(plot,
      svg('path.grid', { d: `M0 0H${width}M0 ${height / 2}H${width}M0 ${height}H${width}` }),
      lines.toReversed().map(trace),
      pointer !== null && shown && svg('path.cursor', { d: `M${x(shown)} 0V${height}` }));
    fill(scale, [top, top / 2, 0].map((value) => h('span', show(value))));
    fill(axis, h('span', `${Math.round(span / 1000)} s ago`), h('span', 'now'));
    fill(legend, lines.map(({ field, label, tone }) =>
      h(`div.${tone}`, { 'data-field': field }, h('dt', label), h('dd', shown?.[field] == null ? '–' : show(shown[field])))));
  }

  element.update = (latest) => {
    samples = latest;
    draw();
  };
  draw();
  return element;
}

/** Splits the samples where a field has no value, so that a line shows a gap there. */
function stretches(samples, field) {
  const found = [[]];
  for (const sample of samples) {
    if (sample[field] == null) found.push([]);
    else found.at(-1).push(sample);
  }
  return found.filter((stretch) => stretch.length);
}
