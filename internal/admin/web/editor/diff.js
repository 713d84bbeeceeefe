import { h } from '../lib/dom.js';
import { formLine, pieces, scan, splitPlural } from './icu.js';

// Beyond this many pairs of words, the changed middle is shown as replaced whole.
const maxComparisons = 250_000;
const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' });

/** Splits a message into parts that are each a word, or a whole placeholder, tag or keyword. */
const words = (message, inPlural) => scan(message, inPlural).flatMap((part) =>
  (part.kind === 'text' ? Array.from(segmenter.segment(part.text), ({ segment }) => ({ kind: 'text', text: segment })) : part));

/** Shows how one message became another: word by word, and of a plural only the forms that changed. */
export function diff(before, after) {
  const [old, now] = [before, after].map((text) => (text ? splitPlural(text)?.cases : new Map()));
  const changed = old && now ? [...new Set([...now.keys(), ...old.keys()])].filter((form) => old.get(form) !== now.get(form)) : [];
  if (!changed.length) return wordDiff(words(before), words(after));
  return changed.map((form) => formLine(form, wordDiff(words(old.get(form) ?? '', true), words(now.get(form) ?? '', true))));
}

// Changes that only a space separates are shown as one, which is easier to read.
function wordDiff(before, after) {
  const runs = [{ del: [], ins: [], same: [] }];
  for (const [kind, word] of steps(before, after)) {
    const { del, ins, same } = runs.at(-1);
    if (kind !== 'same' && same.length === 1 && same[0].text === ' ' && del.length && ins.length) {
      del.push(same[0]);
      ins.push(same.pop());
    } else if (kind !== 'same' && same.length) {
      runs.push({ del: [], ins: [], same: [] });
    }
    runs.at(-1)[kind].push(word);
  }
  return runs.map(({ del, ins, same }) => [del.length > 0 && h('del', pieces(del)), ins.length > 0 && h('ins', pieces(ins)), pieces(same)]);
}

function* steps(a, b) {
  const suffix = [];
  while (a.length && a.at(-1).text === b.at(-1)?.text) {
    suffix.push(a.pop());
    b.pop();
  }
  const common = a.length * b.length <= maxComparisons ? commonLengths(a, b) : () => 0;
  for (let i = 0, j = 0; i < a.length || j < b.length; ) {
    const kind = a[i]?.text === b[j]?.text ? 'same' : i < a.length && common(i + 1, j) >= common(i, j + 1) ? 'del' : 'ins';
    yield [kind, kind === 'ins' ? b[j] : a[i]];
    if (kind !== 'ins') i++;
    if (kind !== 'del') j++;
  }
  for (const word of suffix.reverse()) yield ['same', word];
}

/** Returns the length of the longest common subsequence of a and b from given positions on. */
function commonLengths(a, b) {
  const lengths = Array.from({ length: a.length + 2 }, () => new Uint16Array(b.length + 2));
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      lengths[i][j] = a[i].text === b[j].text ? lengths[i + 1][j + 1] + 1 : Math.max(lengths[i + 1][j], lengths[i][j + 1]);
    }
  }
  return (i, j) => lengths[i][j];
}
