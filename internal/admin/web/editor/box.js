import { fill, h } from '../lib/dom.js';
import { textIn } from '../lib/session.js';
import { pieces, scan } from './icu.js';

const boxes = new WeakMap();
document.addEventListener('selectionchange', () => boxes.get(document.activeElement)?.followCaret());

// The browser makes these edits itself, which keeps input methods and spelling corrections working.
const nativeEdits = /^(insert(Text|CompositionText|FromComposition|ReplacementText)|delete(?!ByDrag).*)$/;

/**
 * A text field in which placeholders and tags are whole pieces. Its text is its element's text content,
 * and positions are offsets into that. It calls onedit(kind) after each change by the user; edits of
 * the same kind in a row may be undone together. Redrawing ends the browser's own undo, so the owner keeps one.
 */
export class Box {
  #inPlural;
  #onedit;
  #selection = [0, 0];
  #composing = false;

  constructor({ language, label, selector, onedit }) {
    this.selector = selector;
    this.#inPlural = Boolean(selector);
    this.#onedit = onedit;
    const editing = {
      contenteditable: 'true',
      onbeforeinput: (event) => this.#beforeInput(event),
      oninput: (event) => this.#edited(event.data?.trim() === '' ? undefined : event.inputType),
      oncompositionstart: () => (this.#composing = true),
      oncompositionend: () => {
        this.#composing = false;
        this.#edited('insertCompositionText');
      },
      onkeydown: (event) => this.#step(event),
      onmousedown: (event) => this.#point(event),
      oncopy: (event) => this.#copy(event),
      oncut: (event) => this.#copy(event) && this.insert(''),
      onpaste: (event) => {
        event.preventDefault();
        this.insert(event.clipboardData.getData('text/plain'));
      },
    };
    this.element = h('div.box', {
      ...textIn(language), role: 'textbox', 'aria-multiline': 'true', 'aria-label': label, 'data-form': selector || null, tabindex: 0, translate: 'no',
      ...(language.editable ? editing : { 'aria-readonly': 'true' }),
    });
    boxes.set(this.element, this);
  }

  get text() {
    return this.element.textContent;
  }

  set text(text) {
    fill(this.element, this.#nodes(text));
    this.#selection = [text.length, text.length];
  }

  /** The start and end of the selection, or of the last one that the box had. */
  get selection() {
    const range = getSelection().rangeCount && getSelection().getRangeAt(0);
    if (range && this.element.contains(range.commonAncestorContainer)) {
      this.#selection = [this.#offset(range.startContainer, range.startOffset), this.#offset(range.endContainer, range.endOffset)];
    }
    return this.#selection;
  }

  /** Keys such as Home and End can leave the caret inside a piece, where typing does nothing. */
  followCaret() {
    const { selection } = this;
    const { isCollapsed, anchorNode } = getSelection();
    if (isCollapsed && anchorNode && tokenAround(anchorNode)) this.focus(selection);
  }

  focus([start, end] = this.#selection) {
    this.element.focus();
    getSelection().setBaseAndExtent(...this.#place(start), ...this.#place(end));
    this.#selection = [start, end];
  }

  /** Replaces a span of the text, as the user's edit. */
  insert(typed, [start, end] = this.selection) {
    const text = typed.replace(/\r\n?/g, '\n');
    this.text = this.text.slice(0, start) + text + this.text.slice(end);
    this.focus([start + text.length, start + text.length]);
    this.#onedit();
  }

  // The break at the end gives the caret a place after a last piece or line break.
  #nodes(text) {
    const nodes = pieces(scan(text, this.#inPlural));
    for (const node of nodes) if (isToken(node)) node.contentEditable = 'false';
    return [...nodes, h('br')];
  }

  #offset(node, offset) {
    const before = new Range();
    before.setStart(this.element, 0);
    before.setEnd(node, offset);
    const token = tokenAround(node);
    if (token && offset > 0) before.setEndAfter(token);
    return before.toString().length;
  }

  /** The node and offset of a position. One inside a token moves to its end. */
  #place(position) {
    let rest = position;
    for (const [i, node] of this.element.childNodes.entries()) {
      const { length } = node.textContent;
      if (node instanceof Text && rest <= length) return [node, Math.max(rest, 0)];
      if (rest <= 0) return [this.element, i];
      if (!isToken(node) && rest < length) return [node.firstChild, rest];
      rest -= length;
    }
    return [this.element, this.element.childNodes.length - 1];
  }

  /** The span of the token that a caret touches on one side, if any. */
  #tokenBeside(forwards) {
    const [start, end] = this.selection;
    const touches = ({ kind, text, at }) => kind === 'token' && start === (forwards ? at : at + text.length);
    const token = start === end && scan(this.text, this.#inPlural).find(touches);
    return token && [token.at, token.at + token.text.length];
  }

  #beforeInput(event) {
    const { inputType } = event;
    if (this.#composing || !event.cancelable) return;
    const token = /^deleteContent(For|Back)ward$/.test(inputType) && this.#tokenBeside(inputType.endsWith('Forward'));
    if (!token && nativeEdits.test(inputType) && !event.data?.includes('\n')) return;
    event.preventDefault();
    const text = /^insert(Paragraph|LineBreak)$/.test(inputType) ? '\n' : (event.data ?? event.dataTransfer?.getData('text/plain'));
    const [target] = event.getTargetRanges();
    if (token) this.insert('', token);
    else if (inputType.startsWith('insert') && text) {
      this.insert(text, target && [this.#offset(target.startContainer, target.startOffset), this.#offset(target.endContainer, target.endOffset)]);
    }
  }

  /** Redraws only if the typing made or broke a piece, and never under an input method's unfinished word. */
  #edited(kind) {
    const [nodes, drawn] = [this.#nodes(this.text), this.element.childNodes];
    if (!this.#composing && (nodes.length !== drawn.length || nodes.some((node, i) => !node.isEqualNode(drawn[i])))) {
      const { selection } = this;
      fill(this.element, nodes);
      if (document.activeElement === this.element) this.focus(selection);
    }
    this.#onedit(kind);
  }

  /** Browsers lose the caret beside pieces that cannot be edited, so the box moves it over them. */
  #step(event) {
    this.followCaret();
    if (!/^Arrow(Left|Right)$/.test(event.key) || event.isComposing || event.shiftKey || event.ctrlKey || event.altKey || event.metaKey) return;
    const forwards = (event.key === 'ArrowLeft') === this.element.matches(':dir(rtl)');
    const token = this.#tokenBeside(forwards);
    if (!token) return;
    event.preventDefault();
    const position = token[forwards ? 1 : 0];
    this.focus([position, position]);
  }

  /** A click on a piece puts the caret on its nearer side. */
  #point(event) {
    if (!isToken(event.target) || event.shiftKey || event.button !== 0) return;
    event.preventDefault();
    const { left, width } = event.target.getBoundingClientRect();
    const after = (event.clientX < left + width / 2) === this.element.matches(':dir(rtl)');
    const position = this.#offset(event.target, after ? 1 : 0);
    this.focus([position, position]);
  }

  /** Copies the selection as plain ICU, and reports whether there was any. */
  #copy(event) {
    const text = this.text.slice(...this.selection);
    if (text) {
      event.preventDefault();
      event.clipboardData.setData('text/plain', text);
    }
    return Boolean(text);
  }
}

const isToken = (node) => node.classList?.contains('token');
const tokenAround = (node) => (node instanceof Element ? node : node.parentElement)?.closest('.token');
