// Just enough of ICU syntax to show messages and to offer a box per plural form.
// The server alone decides whether a message is valid.
import { h } from '../lib/dom.js';

const wholePlural = /^\{\s*([^\s{},]+)\s*,\s*(plural|selectordinal)\s*,\s*(offset:\s*\d+)?/;
const quotedOrBrace = /''|'[{}#](?:[^']|'')*'?|[{}]/g;
const placeholder = /(\{\s*[^\s{},]+\s*(?:,\s*(?:number|date|time|list|relative)\b[^{}]*)?\}|<\/?[\w-]+\s*\/?>)/;

/** Splits a message that is one plural and nothing else into its forms. Anything else gives null. */
export function splitPlural(text) {
  const head = wholePlural.exec(text);
  if (!head) return null;
  const cases = new Map();
  let rest = text.slice(head[0].length);
  for (let opening; (opening = /^\s*(=?[\w.]+)\s*\{/.exec(rest)); ) {
    rest = rest.slice(opening[0].length);
    const end = closingBrace(rest);
    if (end < 0 || cases.has(opening[1])) return null;
    cases.set(opening[1], rest.slice(0, end));
    rest = rest.slice(end + 1);
  }
  return /^\s*\}$/.test(rest) ? { name: head[1], kind: head[2], offset: head[3], cases } : null;
}

function closingBrace(text) {
  let depth = 1;
  for (const { 0: token, index } of text.matchAll(quotedOrBrace)) {
    if (token === '{') depth++;
    if (token === '}' && --depth === 0) return index;
  }
  return -1;
}

export function joinPlural({ name, kind, offset, cases }) {
  const forms = [...cases].map(([selector, text]) => `${selector} {${text}}`);
  return `{${name}, ${kind}, ${offset ? `${offset} ` : ''}${forms.join(' ')}}`;
}

/** The arguments and tags of a message, as a translator would type them. */
export function placeholders(text) {
  const parts = splitPlural(text)?.cases.values() ?? [text];
  return [...new Set([...parts].flatMap((part) => part.split(placeholder).filter((_, i) => i % 2)))];
}

/** Shows a message with its placeholders marked, and a plural as one line for each form. */
export function display(text) {
  const plural = splitPlural(text);
  if (!plural) return marked(text);
  return [...plural.cases].map(([selector, form]) => formLine(selector, marked(form)));
}

export const formLine = (selector, content) => h('span.form', h('span.selector', selector), h('span', content));

const marked = (text) => text.split(placeholder).map((part, i) => (i % 2 ? h('bdi.token', { dir: 'ltr' }, part) : part));
