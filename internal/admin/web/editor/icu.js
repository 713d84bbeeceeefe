// Just enough of ICU syntax to show messages in pieces and to offer a box per plural form.
// The server alone decides whether a message is valid.
import { h } from '../lib/dom.js';

const name = String.raw`\s*[\p{L}\p{N}\p{M}_.$\-]+\s*`;
const choiceTypes = 'plural|selectordinal|select|if';
const tag = String.raw`</?[\p{L}\d][\p{L}\d_.:\-]*(?:\s+[\w\-]+=[^<>]*|\s*/)?>`;
const sticky = (source) => new RegExp(source, 'uy');

const patterns = {
  tag: sticky(tag),
  argument: sticky(String.raw`\{${name}(?:,(?!\s*(?:${choiceTypes})\b)(?:'[^']*'|[^{}'])*)?\}`),
  choice: sticky(String.raw`\{(?=${name},\s*(${choiceTypes})\b)`),
  choiceHead: sticky(`${name},${name},?`),
  selector: /(?:"[^"]*"|[^\s{}])+/y,
  quoted: /'[{}](?:[^']|'')*'?/y,
  quotedInPlural: /'[{}#](?:[^']|'')*'?/y,
};

/**
 * Splits a message into parts of {kind, text, at}. A token is a placeholder or a tag, and a keyword
 * belongs to a plural or a select. The other kinds are text, quoted, and the braces: open, close,
 * unclosed and stray. With inPlural, the message is one form of a plural.
 */
export function scan(message, inPlural = false) {
  const parts = [];
  const open = []; // {brace, counts, choosing}
  let at = 0;

  function take(kind, pattern) {
    pattern.lastIndex = at;
    const match = pattern.exec(message);
    if (!match) return null;
    parts.push({ kind, text: match[0], at });
    at = pattern.lastIndex;
    return match;
  }

  const enter = (scope) => open.push({ brace: parts.at(-1), ...scope });
  const leave = () => take('close', /\}/y) && open.pop();

  function betweenCases({ counts }) {
    return take('text', /\s+/y) || take('keyword', patterns.selector) || leave() || (take('open', /\{/y) && enter({ counts }));
  }

  function choice() {
    const match = take('open', patterns.choice);
    return match && enter({ choosing: true, counts: ['plural', 'selectordinal'].includes(match[1]) }) && take('keyword', patterns.choiceHead);
  }

  function inText({ counts }) {
    return take('text', /''/y) || take('quoted', counts ? patterns.quotedInPlural : patterns.quoted) ||
      take('token', patterns.argument) || take('token', patterns.tag) || (counts && take('token', /#/y)) ||
      choice() || take('unclosed', /\{/y) || (open.length ? leave() : take('stray', /\}/y)) || take('text', /[^][^'{}#<]*/y);
  }

  while (at < message.length) {
    const scope = open.at(-1) ?? { counts: inPlural };
    (scope.choosing ? betweenCases : inText)(scope);
  }
  for (const { brace } of open) brace.kind = 'unclosed';
  return parts;
}

/** Splits a message that is one plural and nothing else into its forms. Anything else gives null. */
export function splitPlural(message) {
  const [first, head, ...rest] = scan(message);
  const [name, kind] = head?.text.split(',').map((word) => word.trim()) ?? [];
  if (first?.kind !== 'open' || !['plural', 'selectordinal'].includes(kind)) return null;
  const cases = new Map();
  let [depth, from, offset] = [1, head.at + head.text.length];
  let selector;
  for (const part of rest) {
    if (part.kind === 'unclosed' || (depth === 0 && part.text.trim())) return null;
    if (part.kind === 'open' && ++depth === 2) {
      const written = /^\s*(offset:\s*\d+)?\s*(=?[\w.]+)\s*$/.exec(message.slice(from, part.at));
      if (!written || cases.has(written[2])) return null;
      [offset, selector, from] = [offset ?? written[1], written[2], part.at + 1];
    } else if (part.kind === 'close' && --depth === 1) {
      cases.set(selector, message.slice(from, part.at));
      from = part.at + 1;
    }
  }
  return /^\s*\}\s*$/.test(message.slice(from)) ? { name, kind, offset, cases } : null;
}

/** Writes a plural, and says where each form lies in the result. */
export function joinPlural({ name, kind, offset, cases }) {
  let text = `{${name}, ${kind},${offset ? ` ${offset}` : ''}`;
  const spans = new Map();
  for (const [selector, form] of cases) {
    const start = text.length;
    // An apostrophe at the form's end would quote the closing brace.
    text += ` ${selector} {${form}${scan(`${form}}`, true).at(-1).text === "'}" ? "'" : ''}}`;
    spans.set(selector, [start, text.length]);
  }
  return { text: `${text}}`, spans };
}

/** The placeholders and tags of a message, as a translator would type them. */
export const placeholders = (message) => [...new Set(scan(message).filter(({ kind, text }) => kind === 'token' && text !== '#').map(({ text }) => text))];

/** Shows parts so that their Latin syntax cannot reorder the right-to-left text around it. */
export function pieces(parts) {
  const nodes = [];
  for (const { kind, text } of parts) {
    if (kind === 'token' || kind === 'keyword') nodes.push(h(`bdi.${kind}`, { dir: 'ltr' }, text));
    else if (nodes.at(-1) instanceof Text) nodes.at(-1).appendData(text);
    else nodes.push(new Text(text));
  }
  return nodes;
}

/** Shows a message in pieces, and a plural as one line for each form. */
export function display(message) {
  const plural = splitPlural(message);
  if (!plural) return pieces(scan(message));
  return [...plural.cases].map(([selector, form]) => formLine(selector, pieces(scan(form, true))));
}

const inSample = new RegExp(`(${tag}|‹[^\\s‹›]+›)`, 'u');

/** Shows a rendered message, in which only tags and example values such as ‹name› are pieces. */
export const displaySample = (text) => pieces(text.split(inSample).map((part, i) => ({ kind: i % 2 ? 'token' : 'text', text: part })));

export const formLine = (selector, content) => h('span.form', h('span.selector', selector), h('span', content));
