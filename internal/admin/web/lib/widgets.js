import { fill, h, oneAtATime } from './dom.js';
import { ago, percent } from './format.js';
import { icon } from './icons.js';
import { session } from './session.js';

export function toast(text, kind = 'check') {
  const element = h(`div.toast.${kind}`, icon(kind), h('span', text));
  document.getElementById('toasts').append(element);
  setTimeout(() => element.remove(), kind === 'error' ? 8000 : 4000);
}

/** A line of feedback; kind is check, info, warning or error. */
export const notice = (kind, ...text) => h(`p.notice.${kind}`, icon(kind), h('span', text));

export const heading = (title, ...tools) => h('header.heading', h('h1', title), h('div.tools', tools));
export const card = (title, ...content) => h('section.card', h('h2', title), content);
export const empty = (text) => h('p.empty', text);
export const field = (label, control) => h('label.field', h('span', label), control);
export const button = (label, onclick, style = 'plain') => h(`button.${style}`, { type: 'button', onclick: oneAtATime(onclick) }, label);
export const when = (time) => h('time', { datetime: time, title: new Date(time).toLocaleString() }, ago(time));
export const keyName = ({ key, context }) => h('code.key', context && h('span.context', context), key);

export function select(options, value, attributes = {}) {
  return h('select', attributes, options.map(([option, label]) => h('option', { value: option, selected: option === value }, label)));
}

export function languageSelect(current, onchoose) {
  const options = session.languages.map((l) => [l.locale, `${l.locale} · ${l.name}`]);
  return select(options, current.locale, { 'aria-label': 'Language', onchange: (event) => onchoose(event.target.value) });
}

export const coverage = ({ name, translated, total }) => [
  h('progress', { max: total || 1, value: translated, 'aria-label': `Translated into ${name}` }),
  h('span.share', percent(translated, total)),
];

/**
 * A table that, where it is narrow, lists each row's values with their titles. A column whose title
 * starts with # holds numbers. Its update method replaces the rows, or shows the text when there are none.
 */
export function table(label, columns, whenEmpty) {
  const cell = (tag, i) => (columns[i].startsWith('#') ? `${tag}.number` : tag);
  const titles = columns.map((title) => title.replace('#', ''));
  const head = h('tr', titles.map((title, i) => h(cell('th', i), { scope: 'col' }, title)));
  const body = h('tbody');
  const element = h('div.table', { tabindex: 0, role: 'group', 'aria-label': label }, h('table', h('thead', head), body));
  element.update = (rows) => {
    fill(body, rows.map((row) => h('tr', row.map((value, i) => h(cell('td', i), { 'data-title': titles[i] }, value)))));
    if (!rows.length) fill(body, h('tr', h('td.empty', { colspan: columns.length }, whenEmpty)));
    return element;
  };
  return element;
}

/** Opens a modal dialog, which removes itself when closed. */
export function dialog(title, ...content) {
  const element = h('dialog', { 'aria-label': title, onclose: () => element.remove() }, h('h2', title), content);
  document.body.append(element);
  element.showModal();
  return element;
}

/** Asks before something that is hard to undo. */
export function confirmed(title, text, action, style = 'danger') {
  const answers = h('form.actions', { method: 'dialog' }, h('button', 'Cancel'), h(`button.${style}`, { value: 'yes' }, action));
  const element = dialog(title, h('p', text), answers);
  return new Promise((resolve) => element.addEventListener('close', () => resolve(element.returnValue === 'yes')));
}

/** A form that runs submit in place of being sent, one run at a time, and shows why it failed. */
export function form(submit, ...content) {
  const failure = h('div', { role: 'alert' });
  const run = oneAtATime(async (event) => {
    fill(failure);
    try {
      await submit(new FormData(event.target), event.submitter);
    } catch (error) {
      fill(failure, notice('error', error.message));
    }
  });
  function onsubmit(event) {
    event.preventDefault();
    run(event);
  }
  return h('form.stack', { onsubmit }, content.slice(0, -1), failure, content.at(-1));
}

/** The buttons that end a form in a dialog. */
export const dialogActions = (...buttons) =>
  h('div.actions', button('Cancel', (event) => event.target.closest('dialog').close()), buttons);
