import { api } from '../lib/api.js';
import { debounce, fill, h, superseding } from '../lib/dom.js';
import { icon } from '../lib/icons.js';
import { language, sourceLanguage, textIn } from '../lib/session.js';
import { button, keyName, notice } from '../lib/widgets.js';
import { diff } from './diff.js';
import { eventItems } from './events.js';
import { display } from './icu.js';
import { MessageInput } from './input.js';
import { showSpread } from './spread.js';
import { address, badges, identity, statuses } from './status.js';

// Unsaved text survives a move to another message or screen, with the version that it was based on.
const drafts = new Map();
addEventListener('beforeunload', (event) => drafts.size && event.preventDefault());

export const hasDraft = (entry) => drafts.has(identity(entry));

/** Fetches a message as it is now, or undefined if the site has no such key. */
export async function fetchEntry(message) {
  const { messages } = await api('GET', '/messages', { query: address(message) });
  return messages.find((entry) => identity(entry) === identity(message));
}

/**
 * The editor of one message. It calls onchange(entry) when the stored message has changed,
 * onnext() after a save with Shift held, and onclose() when the user leaves it.
 */
export class Panel {
  #entry;
  #language;
  #hooks;
  #input;
  #saving = false;
  #nextCheck = superseding();
  #nextSpread = superseding();
  #badges = h('span.badges');
  #state = h('div.stack.tight');
  #problems = h('div.stack.tight.problems', { 'aria-live': 'polite' });
  #conflict = h('div.dispute', { role: 'alert' });
  #actions = h('span.secondary');
  #outcome = h('div.outcome', { role: 'status' });
  #previews = h('section.previews');
  #history = h('section');

  constructor(entry, hooks) {
    this.#hooks = hooks;
    this.#language = language(entry.locale);
    const checkSoon = debounce(150, () => this.#check());
    this.#input = new MessageInput(this.#language, entry.source, () => {
      this.#keepDraft();
      checkSoon();
    });
    this.element = this.#layout(entry);
    this.#adopt(entry, drafts.get(identity(entry))?.text);
  }

  focus() {
    this.#input.focus();
  }

  #layout(entry) {
    const source = sourceLanguage();
    const save = h('button.primary.save', { type: 'button', onclick: () => this.#save() }, 'Save', h('kbd', { 'aria-hidden': 'true' }, 'Ctrl ↵'));
    return h('section.panel', { 'aria-label': 'Editor', onkeydown: (event) => this.#key(event) },
      h('header',
        h('button.quiet.close', { 'aria-label': 'Close the editor', onclick: this.#hooks.onclose }, icon('back')),
        h('h2', keyName(entry)), this.#badges),
      this.#state,
      entry.source && entry.locale !== source.locale &&
        h('section', h('h3', source.name), h('p.text.source', textIn(source), display(entry.source))),
      h('section', h('h3', this.#language.name), this.#input.element),
      this.#problems, this.#conflict,
      this.#language.editable ? h('div.commands', save, this.#actions) : notice('warning', 'You may read this language but not change it.'),
      this.#outcome, this.#previews, this.#history);
  }

  #key(event) {
    if (event.isComposing) return;
    if (event.key === 'Escape') this.#hooks.onclose();
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey) || !this.#language.editable) return;
    event.preventDefault();
    this.#save().then((saved) => saved && event.shiftKey && this.#hooks.onnext?.());
  }

  /** Shows the message as the server has it, with unsaved text if there is any. */
  #adopt(entry, unsaved) {
    const focused = this.element.contains(document.activeElement);
    this.#entry = entry;
    const text = unsaved ?? entry.message;
    if (text !== this.#input.text || !this.#input.element.firstChild) this.#input.text = text;
    fill(this.#badges, badges(entry));
    fill(this.#conflict);
    fill(this.#state,
      entry.statuses.includes('outdated') && notice('warning', statuses.outdated, ' Save to confirm it.'),
      entry.statuses.includes('conflict') && notice('warning', statuses.conflict, ' The file says: ', h('bdi', entry.file)),
      entry.problem && notice('error', entry.problem));
    this.#keepDraft();
    this.#check();
    this.#loadHistory();
    if (focused && !this.element.contains(document.activeElement)) this.focus();
  }

  #keepDraft() {
    const id = identity(this.#entry);
    if (this.#input.text === this.#entry.message) drafts.delete(id);
    else drafts.set(id, { text: this.#input.text, version: this.#baseVersion() });
    fill(this.#actions,
      drafts.has(id) && button('Discard', () => this.#discard(this.#entry)),
      this.#entry.version > 0 && button('Use the file’s text', () => this.#revert(), 'plain.revert'));
  }

  #baseVersion() {
    return drafts.get(identity(this.#entry))?.version ?? this.#entry.version;
  }

  #discard(entry) {
    this.#adopt(entry);
    this.#hooks.onchange(entry);
  }

  async #check() {
    const signal = this.#nextCheck();
    const json = { ...address(this.#entry), message: this.#input.text };
    this.#showCheck(json.message ? await api('POST', '/messages/check', { json, signal }) : {});
  }

  #showCheck({ problems = [], previews = [] }) {
    fill(this.#problems, this.#input.locate(problems).map((text, i) => notice(problems[i].severity, text)));
    const row = ({ label, text }) => h('li', label && h('span.selector', label), h('span.text', textIn(this.#language), text));
    fill(this.#previews, previews.length > 0 && [h('h3', 'Preview'), h('ul', previews.map(row))]);
  }

  async #loadHistory() {
    const { events } = await api('GET', '/history', { query: { ...address(this.#entry), order: 'newest', files: true, limit: 10 } });
    const onundo = (entry) => {
      this.#changed(entry, 'Undone.', drafts.get(identity(entry))?.text);
      this.focus();
    };
    fill(this.#history, events.length > 0 && [h('h3', 'History'), h('ol.events', eventItems(events, { onundo }))]);
  }

  #save(version = this.#baseVersion()) {
    const json = { ...address(this.#entry), message: this.#input.text };
    return this.#write('Saved.', () => api('PUT', '/messages', { json, version }));
  }

  #revert() {
    return this.#write('Restored.', () => api('DELETE', '/messages', { query: address(this.#entry), version: this.#entry.version }));
  }

  /** Makes one change at a time, and reports whether it was stored. */
  async #write(done, request) {
    if (this.#saving) return false;
    this.#saving = true;
    this.#nextSpread();
    fill(this.#outcome);
    const sent = this.#input.text;
    try {
      const entry = await request();
      this.#changed(entry, done, this.#input.text === sent ? undefined : this.#input.text);
      return true;
    } catch (error) {
      await this.#refused(error);
      return false;
    } finally {
      this.#saving = false;
    }
  }

  #changed(entry, done, unsaved) {
    drafts.delete(identity(entry));
    this.#adopt(entry, unsaved);
    this.#hooks.onchange(entry);
    showSpread(this.#outcome, done, this.#nextSpread());
  }

  async #refused(error) {
    if (error.status === 412) return this.#showConflict(await fetchEntry(this.#entry));
    if (error.problem?.problems) this.#showCheck(error.problem);
    fill(this.#outcome, notice('error', 'Not saved. ', error.problem?.problems ? 'Visitors still see the old text.' : error.message));
  }

  #showConflict(theirs) {
    const text = (content) => h('p.text', textIn(this.#language), content);
    fill(this.#conflict, h('div.conflict-box',
      h('strong', `${theirs.author || 'Someone'} changed this message while you were editing.`),
      h('h3', 'Theirs'), text(display(theirs.message)),
      h('h3', 'What yours would change'), text(diff(theirs.message, this.#input.text)),
      h('div.commands',
        button('Save mine', () => this.#save(theirs.version), 'plain.mine'),
        button('Keep theirs', () => this.#discard(theirs), 'plain.theirs'))));
    this.focus();
  }
}
