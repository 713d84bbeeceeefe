import { h } from '../lib/dom.js';
import { formLine, splitPlural } from './icu.js';

// Beyond this many pairs of words, the changed middle is shown as replaced whole.
const maxComparisons = 250_000;
const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' });
const words = (text) => Array.from(segmenter.segment(text), ({ segment }) => segment);

/** Shows how one message became another: word by word, and of a plural only the forms that changed. */
export function diff(before, after) {
  const [old, now] = [before, after].map((text) => (text ? splitPlural(text)?.cases : new Map()));
  const changed = old && now ? [...new Set([...now.keys(), ...old.keys()])].filter((form) => old.get(form) !== now.get(form)) : [];
  if (!changed.length) return wordDiff(before, after);
  return changed.map((form) => formLine(form, wordDiff(old.get(form) ?? '', now.get(form) ?? '')));
}

// Changes that only a space separates are shown as one, which is easier to read.
function wordDiff(before, after) {
  const runs = [{ del: '', ins: '', same: '' }];
  for (const [kind, word] of steps(words(before), words(after))) {
    const run = runs.at(-1);
    if (kind !== 'same' && run.same === ' ' && run.del && run.ins) Object.assign(run, { del: `${run.del} `, ins: `${run.ins} `, same: '' });
    else if (kind !== 'same' && run.same) runs.push({ del: '', ins: '', same: '' });
    runs.at(-1)[kind] += word;
  }
  return runs.map(({ del, ins, same }) => [del && h('del', del), ins && h('ins', ins), same]);
}

function* steps(a, b) {
  const suffix = [];
  while (a.length && a.at(-1) === b.at(-1)) {
    suffix.push(a.pop());
    b.pop();
  }
  const common = a.length * b.length <= maxComparisons ? commonLengths(a, b) : () => 0;
  for (let i = 0, j = 0; i < a.length || j < b.length; ) {
    const kind = a[i] === b[j] ? 'same' : i < a.length && common(i + 1, j) >= common(i, j + 1) ? 'del' : 'ins';
    yield [kind, kind === 'ins' ? b[j] : a[i]];
    if (kind !== 'ins') i++;
    if (kind !== 'del') j++;
  }
  yield ['same', suffix.reverse().join('')];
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
