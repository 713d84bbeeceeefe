import { api, ApiError } from '../lib/api.js';
import { debounce, fill, h, superseding } from '../lib/dom.js';
import { icon } from '../lib/icons.js';
import { language, mayPublish, session, sourceLanguage, textIn } from '../lib/session.js';
import { button, keyName, notice, toast } from '../lib/widgets.js';
import { contextSections, suggestion } from './context.js';
import { diff } from './diff.js';
import { draftNotices } from './drafts.js';
import { Edit, edits } from './edit.js';
import { eventItems } from './events.js';
import { display, displaySample } from './icu.js';
import { MessageInput } from './input.js';
import { showSpread } from './spread.js';
import { address, badges, statuses } from './status.js';

const historyLength = 10;

/**
 * Shows the Edit of one message until the signal ends. It calls onnext() on a save with Shift held,
 * and onclose() when the user leaves it.
 */
export class Panel {
  #edit;
  #language;
  #hooks;
  #signal;
  #input;
  #drawn = {}; // the entry, text and state that are on the screen
  #verdict = {}; // the server's last, with the text that it is about
  #suggested; // what the machine last proposed
  #checkSoon = debounce(150, () => this.#check());
  #nextCheck = superseding();
  #nextSpread = superseding();
  #nextHistory = superseding();
  #badges = h('span.badges');
  #notices = h('div.stack.tight');
  #problems = h('div.stack.tight.problems', { 'aria-live': 'polite' });
  #conflict = h('div.dispute', { role: 'alert' });
  #outcome = h('div.outcome', { role: 'status' });
  #previews = h('section.previews');
  #history = h('section');
  #buttons = {
    save: h('button.primary.save', { type: 'button', onclick: () => this.#save() }),
    draft: h('button.save-draft', { type: 'button', onclick: () => this.#save({ draft: true }) }, 'Save as draft'),
    discard: button('Discard', () => this.#edit.discard(), 'link.discard'),
    withdraw: button('Delete the draft', () => this.#watch(this.#edit.withdraw()), 'link.withdraw'),
    revert: button('Use the file’s text', () => this.#watch(this.#edit.revert()), 'link.revert'),
  };

  constructor(entry, hooks, signal) {
    this.#edit = Edit.of(entry);
    this.#hooks = hooks;
    this.#signal = signal;
    this.#language = language(entry.locale);
    this.#input = new MessageInput(this.#language, entry.source, this.#edit.text, () => this.#edit.type(this.#input.text));
    this.element = this.#layout(entry);
    edits.addEventListener('state', ({ detail }) => detail === this.#edit && this.#draw(), { signal });
    this.#draw();
  }

  focus() {
    this.#input.focus();
  }

  #layout(entry) {
    const source = sourceLanguage();
    const translated = entry.source && entry.locale !== source.locale;
    const { editable } = this.#language;
    const use = editable && ((text) => this.#input.replace(text));
    return h('section.panel', { 'aria-label': 'Editor', onkeydown: (event) => this.#key(event) },
      h('header',
        h('button.quiet.close', { 'aria-label': 'Close the editor', onclick: this.#hooks.onclose }, icon('back')),
        h('h2', keyName(entry)), this.#badges),
      translated && h('section', h('h3', source.name), h('p.text.source', textIn(source), display(entry.source))),
      entry.note && h('section.note', h('h3', 'Note for translators'), h('p.text', { dir: 'auto' }, entry.note)),
      this.#notices,
      h('section', h('h3', this.#language.name), this.#input.element),
      this.#problems, this.#conflict,
      editable ? h('footer', h('div.commands', Object.values(this.#buttons)), this.#outcome) : notice('warning', 'You may read this language but not change it.'),
      this.#previews,
      editable && translated && session.machine && suggestion(entry, (text) => use((this.#suggested = text))),
      contextSections(entry, use, this.#signal),
      this.#history);
  }

  #key(event) {
    if (event.isComposing) return;
    if (event.key === 'Escape') this.#hooks.onclose();
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey) || !this.#language.editable) return;
    event.preventDefault();
    // The next message opens at once, so that the next keystroke is already its own.
    if (this.#save() && event.shiftKey && !this.#refused()) this.#hooks.onnext?.();
  }

  /** Whether the server has said of the text as it stands that it is invalid. */
  #refused() {
    return this.#verdict.text === this.#edit.text && this.#verdict.problems.some(({ severity }) => severity === 'error');
  }

  /** Starts a save, unless a slip stops it. */
  #save({ draft = !mayPublish(), despiteSlips = false } = {}) {
    if (!despiteSlips && this.#edit.changed && this.#input.slips().length) {
      this.#check();
      this.#edit.refuse(new Error('Mend the text first.'), { draft });
      this.#problems.scrollIntoView({ block: 'nearest' });
      return false;
    }
    this.#watch(this.#edit.save({ draft, machine: this.#edit.text === this.#suggested }));
    return true;
  }

  /** Tells of a change that fails after the user has moved on. */
  async #watch(change) {
    if (!(await change) && this.#signal.aborted && session.user) toast(`“${this.#edit.entry.key}” was not saved. Its text is kept: open it to see why.`, 'error');
  }

  #draw() {
    const { entry, text, state, changed } = this.#edit;
    const [before, focused] = [this.#drawn, this.element.contains(document.activeElement)];
    this.#drawn = { entry, text, state };
    this.element.dataset.state = state.name;
    this.#input.text = text;
    if (entry !== before.entry) this.#drawEntry(entry);
    if (before.text === undefined) this.#check();
    else if (text !== before.text) this.#checkSoon();

    const { draft, discard, withdraw, revert } = this.#buttons;
    const publishes = mayPublish();
    [draft.hidden, discard.hidden, withdraw.hidden, revert.hidden] = [!publishes, !changed, !entry.draft, !publishes || !entry.version || Boolean(entry.draft)];
    fill(this.#conflict, state.name === 'conflict' && this.#conflictBox(state));
    if (state.name !== before.state?.name || state.change !== before.state.change) this.#drawOutcome(state);
    if (focused && !(this.element.contains(document.activeElement) && document.activeElement.checkVisibility())) this.focus();
  }

  #drawEntry(entry) {
    const label = !mayPublish() ? 'Save draft' : entry.draft ? 'Publish' : 'Save';
    fill(this.#buttons.save, label, h('kbd', { 'aria-hidden': 'true' }, 'Ctrl ↵'));
    fill(this.#badges, badges(entry));
    fill(this.#notices,
      entry.statuses.includes('outdated') && !entry.draft && notice('warning', statuses.outdated, ' Save to confirm it.'),
      entry.previous_source && h('section',
        h('h3', 'How the source has changed'), h('p.text', textIn(sourceLanguage()), diff(entry.previous_source, entry.source))),
      entry.statuses.includes('conflict') && notice('warning', statuses.conflict, ' The file says: ', h('bdi.text', textIn(this.#language), display(entry.file))),
      entry.problem && notice('error', entry.problem),
      entry.draft && draftNotices(entry),
      entry.draft && entry.message && h('section', h('h3', 'What the draft changes'), this.#text(diff(entry.message, entry.draft.message))));
    this.#loadHistory();
  }

  #drawOutcome({ name, change, error }) {
    const signal = AbortSignal.any([this.#nextSpread(), this.#signal]);
    if (error?.problem?.problems) this.#showVerdict({ text: change.text, problems: error.problem.problems });
    const slips = name === 'failed' ? this.#input.slips() : [];
    const anyway = slips.length > 0 && slips.every(({ valid }) => valid) &&
      button('Save it as it is', () => this.#save({ draft: change.draft, despiteSlips: true }), 'small');
    fill(this.#outcome,
      name === 'saving' && notice('info', 'Saving…'),
      name === 'saved' && notice('check', change.done),
      name === 'failed' && notice('error', 'Not saved. ', error.problem?.problems ? 'Visitors still see the old text.' : error.message, anyway));
    if (name === 'saved' && !change.draft && this.#language.published) showSpread(this.#outcome, change.done, signal);
    if (name === 'conflict') this.#conflict.scrollIntoView({ block: 'nearest' });
  }

  #conflictBox({ theirs, change }) {
    const draft = theirs.draft?.version !== this.#edit.entry.draft?.version && theirs.draft;
    const { author, message } = draft || theirs;
    return h('div.conflict-box',
      h('strong', `${author || 'Someone'} ${draft ? 'saved a draft of' : 'changed'} this message while you were editing.`),
      h('h3', 'Theirs'), this.#text(display(message)),
      h('h3', 'What yours would change'), this.#text(diff(message, change.typed ? this.#edit.text : (change.text ?? theirs.message))),
      h('div.commands',
        button('Save mine', () => this.#watch(this.#edit.insist()), 'plain.mine'),
        button('Keep theirs', () => this.#edit.discard(), 'plain.theirs')));
  }

  #text(content) {
    return h('p.text', textIn(this.#language), content);
  }

  /** A check that gets no answer shows nothing: the save is checked again. */
  async #check() {
    const signal = AbortSignal.any([this.#nextCheck(), this.#signal]);
    const { entry, text } = this.#edit;
    const slips = this.#input.slips();
    if (slips.length || !text) return this.#showVerdict({ problems: slips });
    try {
      const verdict = await api('POST', '/messages/check', { json: { ...address(entry), message: text }, signal });
      if (text === this.#edit.text) this.#showVerdict({ text, ...verdict });
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      this.#showVerdict({ problems: [] });
    }
  }

  #showVerdict(verdict) {
    const { problems, previews = [] } = (this.#verdict = verdict);
    // A mend is for the text that it was found in, which further typing may have changed.
    const mend = (i) => () => this.#input.slips()[i]?.mend.apply();
    fill(this.#problems, this.#input.locate(problems).map((text, i) =>
      notice(problems[i].severity, text, problems[i].mend && this.#language.editable && button(problems[i].mend.label, mend(i), 'small.mend'))));
    const row = ({ label, text }) => h('li', label && h('span.selector', label), h('span.text', textIn(this.#language), displaySample(text)));
    fill(this.#previews, previews.length > 0 && [h('h3', 'Preview'), h('ul', previews.map(row))]);
  }

  async #loadHistory(limit = historyLength) {
    const { entry, state } = this.#edit;
    const query = { ...address(entry), order: 'newest', files: true, limit };
    const { events } = await api('GET', '/history', { query, signal: AbortSignal.any([this.#nextHistory(), this.#signal]) });
    const items = eventItems(events, { apply: (_, change) => this.#watch(this.#edit.apply(change)), undone: state.change?.undoes && entry });
    fill(this.#history, events.length > 0 && [h('h3', 'History'), h('ol.events', items)],
      events.length === limit && button('Show older', () => this.#loadHistory(limit * 10), 'link'));
  }
}
