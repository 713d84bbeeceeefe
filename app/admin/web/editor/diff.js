import { h } from '../lib/dom.js';

// Beyond this many pairs of words, the changed middle is shown as replaced whole.
const maxComparisons = 250_000;
const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' });
const words = (text) => Array.from(segmenter.segment(text), ({ segment }) => segment);

/** Shows how one text became another, word by word. */
export function diff(before, after) {
  const runs = [];
  for (const [tag, word] of steps(words(before), words(after))) {
    if (runs.at(-1)?.tag === tag) runs.at(-1).text += word;
    else runs.push({ tag, text: word });
  }
  return runs.map(({ tag, text }) => (tag ? h(tag, text) : text));
}

function* steps(a, b) {
  const suffix = [];
  while (a.length && a.at(-1) === b.at(-1)) {
    suffix.push(a.pop());
    b.pop();
  }
  const common = a.length * b.length <= maxComparisons ? commonLengths(a, b) : () => 0;
  for (let i = 0, j = 0; i < a.length || j < b.length; ) {
    if (a[i] === b[j]) yield ['', a[i++], j++];
    else if (i < a.length && common(i + 1, j) >= common(i, j + 1)) yield ['del', a[i++]];
    else yield ['ins', b[j++]];
  }
  yield ['', suffix.reverse().join('')];
}

/** Returns the length of the longest common subsequence of a and b from given positions on. */
function commonLengths(a, b) {
  const lengths = Array.from({ length: a.length + 2 }, () => new Uint16Array(b.length + 2));
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      lengths[i][j] = a[i] === b[j] ? lengths[i + 1][j + 1] + 1 : Math.max(lengths[i + 1][j], lengths[i][j + 1]);
    }
  }
  return (i, j) => lengths[i][j];
}
