// A slip is typing that ICU reads otherwise than a translator means it. Most slips are valid
// messages, so the server would publish them.
import { scan } from './icu.js';

/**
 * Finds the slips in a box's text, as {kind, explanation, mend: {label, text}, valid}.
 * With inPlural, the box holds one form of a plural.
 */
export function findSlips(text, inPlural) {
  const parts = scan(text, inPlural);
  const mend = (label, from, to, replacement) => ({ label, text: text.slice(0, from) + replacement + text.slice(to) });
  return parts.flatMap(({ kind, text: written, at }, i) => {
    if (kind === 'quoted' && !/^'[{}#]+'$/.test(written)) {
      const quoted = /^'(\{[^{}]*\}|.)/.exec(written)[1];
      return { kind, valid: true, explanation: `The apostrophe turns ${quoted} into plain text.`, mend: mend('Double the apostrophe', at, at, "'") };
    }
    if (kind === 'stray') {
      return { kind, valid: !inPlural, explanation: 'A “}” closes nothing.', mend: mend('Remove it', at, at + 1, '') };
    }
    // In a whole message the server names an unclosed brace. From a form, it would swallow the next ones.
    if (kind === 'unclosed' && inPlural) {
      const end = at + /^\{[\p{L}\p{N}_.]*/u.exec(text.slice(at))[0].length;
      return { kind, explanation: 'A “{” is never closed.', mend: end > at + 1 ? mend('Close it', end, end, '}') : mend('Remove it', at, end, '') };
    }
    const blank = kind === 'keyword' && parts[i - 1].kind !== 'open' && /^\S+\s*\{\s*\}/.exec(text.slice(at));
    return blank && !pluralForms.includes(written) ? blankCase(written, mend('Remove this case', at, at + blank[0].length, '')) : [];
  });
}

// The server judges a blank in one of these, where it may be a word's ending.
const pluralForms = ['zero', 'one', 'two', 'few', 'many', 'other'];

export const blankCase = (selector, mend) =>
  ({ kind: `blank ${selector}`, valid: true, explanation: `The case “${selector}” is empty, so visitors would see nothing.`, mend });
