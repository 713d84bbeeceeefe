import { fill, h } from '../lib/dom.js';
import { button } from '../lib/widgets.js';
import { Box } from './box.js';
import { joinPlural, placeholders, splitPlural } from './icu.js';
import { blankCase, findSlips } from './slips.js';

const maxUndoSteps = 200;

/**
 * Where a translation is typed: one box, or one for each plural form of the language. Every change,
 * typed or not, is a step that Ctrl+Z takes back.
 *
 * A step is {plural, texts, focus, selection}. texts maps each box's selector, which is '' for a whole
 * message, to its text. plural is the head of the plural and the cases that it was written with.
 */
export class MessageInput {
  element = h('div.stack.tight', {
    onkeydown: (event) => this.#key(event),
    onbeforeinput: (event) => event.inputType.startsWith('history') && this.#travel(event.inputType === 'historyUndo' ? -1 : 1),
    onfocusin: (event) => (this.#lastBox = this.#boxes.find(({ element }) => element === event.target) ?? this.#lastBox),
  });
  #language;
  #source;
  #onchange;
  #boxes = [];
  #lastBox;
  #steps;
  #position = 0;
  #typing; // the kind of edit that the current step is still gathering

  constructor(language, source, text, onchange) {
    this.#language = language;
    this.#source = source;
    this.#onchange = onchange;
    this.#steps = [this.#stepFor(text)];
    this.#draw();
  }

  get #step() {
    return this.#steps[this.#position];
  }

  get text() {
    return this.#step.text;
  }

  /** Shows another text, without calling onchange. */
  set text(text) {
    if (text === this.text) return;
    const focused = this.element.contains(document.activeElement);
    this.#push(this.#stepFor(text, this.#step.raw));
    this.#draw();
    if (focused) this.focus();
  }

  /** Replaces the text, as the user's edit. */
  replace(text) {
    this.text = text;
    this.focus();
    this.#onchange();
  }

  focus() {
    this.#lastBox.focus();
  }

  /** The slips in the boxes, as problems with a mend. What the source does too is taken as meant. */
  slips() {
    const meant = new Set(findSlips(this.#source, false).map(({ kind }) => kind));
    const { plural } = this.#step;
    const inBox = (box) => {
      const { selector, text } = box;
      if (selector.startsWith('=') && !text.trim() && (text || plural.cases.has(selector))) {
        return [blankCase(selector, { label: 'Remove this case', apply: () => this.#removeCase(selector) })];
      }
      const applied = ({ label, text: mended }) => ({ label, apply: () => box.insert(mended, [0, box.text.length]) });
      return findSlips(text, Boolean(plural)).map((slip) => ({ ...slip, mend: applied(slip.mend) }));
    };
    return this.#boxes.flatMap((box) => inBox(box)
      .filter(({ kind, valid }) => !valid || !meant.has(kind))
      .map(({ explanation, mend, valid }) => ({ severity: 'error', text: explanation, mend, valid, box })));
  }

  /** Marks the boxes that hold the errors, and returns each problem's text with where it is. */
  locate(problems) {
    for (const { element } of this.#boxes) element.ariaInvalid = 'false';
    return problems.map(({ severity, text, offset = -1, box = this.#boxAt(offset) }) => {
      if (severity === 'error') (box ?? this.#lastBox).element.ariaInvalid = 'true';
      if (box?.selector) return `In “${box.selector}”: ${text}`;
      return box && offset >= 0 ? `At character ${offset + 1}: ${text}` : text;
    });
  }

  /** The box that holds a character of the whole message, counted as the server counts. */
  #boxAt(offset) {
    if (!this.#step.plural) return this.#boxes[0];
    const position = offset < 0 ? -1 : [...this.text].slice(0, offset).join('').length;
    const { spans } = join(this.#step);
    return this.#boxes.find(({ selector }) => spans.get(selector)?.[0] <= position && position < spans.get(selector)[1]);
  }

  /** An empty translation takes its shape from the source. */
  #stepFor(text, raw = false) {
    const source = splitPlural(this.#source);
    const plural = !raw && (text ? splitPlural(text) : source && { ...source, cases: new Map() });
    if (!plural) return { text, raw, texts: new Map([['', text]]) };
    const exact = [...(text ? plural : source).cases.keys()].filter((selector) => selector.startsWith('='));
    const selectors = [...exact, ...this.#forms(plural).map(({ form }) => form), ...plural.cases.keys()];
    return { text, plural, texts: new Map(selectors.map((selector) => [selector, plural.cases.get(selector) ?? ''])) };
  }

  #forms(plural) {
    return plural.kind === 'plural' ? this.#language.forms : this.#language.ordinal_forms;
  }

  #push(step) {
    this.#steps = [...this.#steps.slice(0, this.#position + 1), step].slice(-maxUndoSteps);
    this.#position = this.#steps.length - 1;
    this.#typing = undefined;
  }

  #edited(box, kind) {
    if (box.text === this.#step.texts.get(box.selector)) return;
    const step = { ...this.#step, texts: new Map(this.#step.texts).set(box.selector, box.text), focus: box.selector, selection: box.selection };
    step.text = step.plural ? join(step).text : box.text;
    if (kind && kind === this.#typing && step.focus === this.#step.focus) this.#steps[this.#position] = step;
    else this.#push(step);
    this.#typing = kind;
    this.#onchange();
  }

  #removeCase(selector) {
    const { plural, texts } = this.#step;
    const cases = new Map([...plural.cases].filter(([written]) => written !== selector));
    const step = { plural: { ...plural, cases }, texts: new Map(texts).set(selector, '') };
    this.#push({ ...step, text: join(step).text });
    this.#show();
  }

  // keyCode, since it names the Z key in an Arabic or a Russian layout too.
  #key(event) {
    const letter = (event.ctrlKey || event.metaKey) && !event.altKey && !event.isComposing && String.fromCharCode(event.keyCode);
    if (letter !== 'Z' && letter !== 'Y') return;
    event.preventDefault();
    this.#travel(letter === 'Z' && !event.shiftKey ? -1 : 1);
  }

  #travel(by) {
    if (!this.#steps[this.#position + by]) return;
    const left = this.#step;
    this.#position += by;
    this.#typing = undefined;
    this.#show(by < 0 ? left.focus : this.#step.focus);
  }

  /** Draws the current step as the user's edit. */
  #show(focus) {
    this.#draw();
    this.#lastBox = this.#boxes.find(({ selector }) => selector === focus) ?? this.#lastBox;
    this.#lastBox.focus(this.#step.focus === this.#lastBox.selector ? this.#step.selection : undefined);
    this.#onchange();
  }

  #draw() {
    const { plural, texts } = this.#step;
    this.#boxes = [...texts].map(([selector, text]) => {
      const label = selector ? `Translation, form ${selector}` : 'Translation';
      const box = new Box({ language: this.#language, label, selector, onedit: (kind) => this.#edited(box, kind) });
      box.text = text;
      return box;
    });
    [this.#lastBox] = this.#boxes;
    fill(this.element, this.#boxes.map((box) => (plural ? this.#formRow(box, plural) : box.element)), this.#language.editable && this.#tools());
  }

  #formRow(box, plural) {
    const samples = plural.offset ? [] : (this.#forms(plural).find(({ form }) => form === box.selector)?.samples ?? []);
    return h('div.plural', h('span', { onclick: () => box.focus() }, h('strong', box.selector), h('small', samples.slice(0, 3).join(', '))), box.element);
  }

  #tools() {
    const { plural, raw } = this.#step;
    const chip = (token) => h('button.chip', { type: 'button', title: 'Insert', onclick: () => this.#lastBox.insert(token) }, token);
    return h('div.chips',
      [...(plural ? ['#'] : []), ...placeholders(this.#source)].map(chip),
      h('span.spacer'),
      (plural || raw) && button(raw ? 'Edit by form' : 'Edit as ICU', () => this.#toggleRaw(), 'link'),
      this.#source && button('Copy source', () => this.replace(this.#source), 'link'));
  }

  #toggleRaw() {
    this.#push(this.#stepFor(this.text, !this.#step.raw));
    this.#show();
  }
}

/** A form that was never written stays out while it is blank; one that is emptied is a fault to show. */
function join({ plural, texts }) {
  const cases = [...texts].filter(([selector, text]) => text || plural.cases.has(selector));
  return cases.length ? joinPlural({ ...plural, cases }) : { text: '', spans: new Map() };
}
