import { fill, h } from '../lib/dom.js';
import { textIn } from '../lib/session.js';
import { button } from '../lib/widgets.js';
import { joinPlural, placeholders, splitPlural } from './icu.js';

/** Where a translation is typed: one box, or one for each plural form of the language. */
export class MessageInput {
  element = h('div.stack.tight');
  #language;
  #source;
  #onchange;
  #text = '';
  #raw = false;
  #lastBox;

  constructor(language, source, onchange) {
    this.#language = language;
    this.#source = source;
    this.#onchange = onchange;
  }

  get text() {
    return this.#text;
  }

  set text(text) {
    this.#text = text;
    this.#draw();
  }

  focus() {
    const box = this.element.querySelector('textarea');
    box.focus();
    box.setSelectionRange(box.value.length, box.value.length);
  }

  /** Marks the boxes that hold the errors, and returns each problem's text with where it is. */
  locate(problems) {
    const boxes = [...this.element.querySelectorAll('textarea')];
    for (const box of boxes) box.ariaInvalid = 'false';
    return problems.map(({ severity, text, offset }) => {
      const box = boxes[0].name ? this.#formBoxAt(offset, boxes) : boxes[0];
      if (severity === 'error') (box ?? this.#lastBox).ariaInvalid = 'true';
      if (!box || offset < 0) return text;
      return box.name ? `In “${box.name}”: ${text}` : `At character ${offset + 1}: ${text}`;
    });
  }

  #formBoxAt(offset, boxes) {
    const position = [...this.#text].slice(0, Math.max(offset, 0)).join('').length;
    return boxes.find(({ name, value }) => {
      const written = `${name} {${value}}`;
      const start = this.#text.indexOf(written);
      return start >= 0 && start <= position && position < start + written.length;
    });
  }

  #draw() {
    const plural = this.#plural();
    const boxes = plural && !this.#raw ? this.#formBoxes(plural) : this.#box(this.#text, (text) => text, 'Translation');
    fill(this.element, boxes, this.#language.editable && this.#tools(plural));
    this.#lastBox = this.element.querySelector('textarea');
  }

  /** The plural being edited. An empty translation takes its shape from the source. */
  #plural() {
    if (this.#text) return splitPlural(this.#text);
    const source = splitPlural(this.#source);
    return source && { ...source, cases: new Map(), offered: [...source.cases.keys()].filter((s) => s.startsWith('=')) };
  }

  #formBoxes(plural) {
    const forms = plural.kind === 'plural' ? this.#language.forms : this.#language.ordinal_forms;
    const written = [...plural.cases.keys()];
    const exact = plural.offered ?? written.filter((selector) => selector.startsWith('='));
    const texts = new Map([...exact, ...forms.map(({ form }) => form), ...written].map((s) => [s, plural.cases.get(s) ?? '']));
    // A form that was never written stays out while it is blank; one that is emptied is refused.
    const join = () => joinPlural({ ...plural, cases: [...texts].filter(([s, text]) => text || plural.cases.has(s)) });
    return [...texts].map(([selector, text]) => {
      const samples = plural.offset ? [] : (forms.find(({ form }) => form === selector)?.samples ?? []);
      const box = this.#box(text, (typed) => (texts.set(selector, typed), join()));
      box.name = selector;
      return h('label.plural', h('span', h('strong', selector), h('small', samples.slice(0, 3).join(', '))), box);
    });
  }

  #box(text, compose, label) {
    const box = h('textarea', {
      ...textIn(this.#language),
      'aria-label': label,
      readonly: !this.#language.editable,
      rows: label ? 3 : 1,
      onfocus: () => (this.#lastBox = box),
      oninput: () => {
        this.#text = compose(box.value);
        this.#onchange();
      },
    });
    box.value = text;
    return box;
  }

  #tools(plural) {
    const tokens = [...(plural ? ['#'] : []), ...placeholders(this.#source)];
    const tangled = this.#language.direction === 'rtl' && (this.#raw || (!plural && /,\s*(plural|select)/.test(this.#source)));
    return h('div.chips',
      tokens.map((token) => h('button.chip', { type: 'button', title: 'Insert', onclick: () => this.#insert(token) }, token)),
      h('span.spacer'),
      tangled && button('Flip direction', () => (this.#lastBox.dir = this.#lastBox.dir === 'rtl' ? 'ltr' : 'rtl'), 'link'),
      (plural || this.#raw) && button(this.#raw ? 'Edit by form' : 'Edit as ICU', () => this.#toggleRaw(), 'link'),
      this.#source && button('Copy source', () => this.#copySource(), 'link'));
  }

  #insert(token) {
    const box = this.#lastBox;
    box.setRangeText(token, box.selectionStart, box.selectionEnd, 'end');
    box.focus();
    box.dispatchEvent(new Event('input'));
  }

  #toggleRaw() {
    this.#raw = !this.#raw;
    this.#draw();
    this.focus();
  }

  #copySource() {
    this.text = this.#source;
    this.focus();
    this.#onchange();
  }
}
