import { api, ApiError } from '../lib/api.js';
import { session } from '../lib/session.js';
import { address, identity, workingText } from './status.js';
import { unsavedFor } from './unsaved.js';

// How long a change may take, in ms, before the editor asks whether it arrived.
const timeout = 20_000;

/** Dispatches "state" when an edit has moved on, and "stored" when its message has changed on the server. The detail is the edit. */
export const edits = new EventTarget();

/** Fetches a message as it is now, or undefined if the site has no such key. */
export async function fetchEntry(message) {
  const { messages } = await api('GET', '/messages', { query: address(message), timeout });
  return messages.find((entry) => identity(entry) === identity(message));
}

const begun = new Map();
const slot = (message) => `${session.user.name} ${identity(message)}`;
const versionsOf = (entry) => ({ live: entry.version, draft: entry.draft?.version ?? 0 });

/** The name of a message's state, whether it has been opened or not. */
export const stateOf = (message) => begun.get(slot(message))?.state.name ?? (unsavedFor(message).read() ? 'changed' : 'clean');

/**
 * One person's work on one message. It outlives the panel that shows it, so a save goes on while the
 * next message is typed. All that is shown derives from entry, text and state, whose name is one of:
 *
 *   clean     the text is what the server has
 *   changed   it is not
 *   saving    a change is on its way
 *   saved     state.change was stored, and nothing has been typed since
 *   conflict  state.change was refused, since the message had become state.theirs
 *   failed    state.change was not stored, for state.error
 *
 * A change is {done, text, draft, send(base)}: the word for its success, what the message says after it,
 * whether that is as a draft, and its request. It is marked typed if it saves the text, and may have
 * another change, forced, to make in its place after a conflict. The server takes a repeated change as done.
 */
export class Edit {
  entry;
  text;
  state;
  #base; // the versions that the text was typed over
  #unsaved;
  #queue = Promise.resolve();
  #waiting = 0;
  #unanswered; // the last change that may have been stored without our hearing of it

  /** Resumes the work on a message, given its latest known entry. */
  static of(entry) {
    if (!begun.has(slot(entry))) begun.set(slot(entry), new Edit(unsavedFor(entry)));
    const edit = begun.get(slot(entry));
    if (!['saving', 'conflict', 'failed'].includes(edit.state?.name)) edit.#resume(entry);
    return edit;
  }

  constructor(unsaved) {
    this.#unsaved = unsaved;
  }

  get changed() {
    return this.text !== workingText(this.entry);
  }

  #resume(entry) {
    this.entry = entry;
    ({ text: this.text, base: this.#base } = this.#unsaved.read() ?? { text: workingText(entry), base: versionsOf(entry) });
    this.#rest();
  }

  type(text) {
    this.text = text;
    if (this.state.name === 'saving' || this.state.name === 'conflict') this.#enter({ ...this.state });
    else this.#rest();
  }

  /** Drops the typed text, and in a conflict takes the other side's. */
  discard() {
    this.#adopt(this.state.theirs ?? this.entry, true);
    this.#rest();
  }

  /** Stores the text, live or as a draft, and resolves to whether that worked. */
  async save({ draft = false, machine = false } = {}) {
    const { entry, text, state } = this;
    const { typed, text: sent, draft: asDraft } = state.change ?? {};
    if (['saving', 'saved'].includes(state.name) && typed && sent === text && asDraft === draft) return this.#queue;
    if (!text && !this.changed) return true;
    // The server makes no edit of an unchanged text, and tells if it is no longer the current one.
    const news = this.changed || entry.draft || entry.statuses.some((status) => status === 'outdated' || status === 'conflict');
    const done = !news ? 'The text is unchanged.' : draft ? 'Saved as a draft, for review.' : 'Saved.';
    const send = (base) => api('PUT', draft ? '/drafts' : '/messages', {
      json: { ...address(entry), message: text, draft_version: base.draft, machine }, version: base.live, timeout,
    });
    return this.#write({ done, text, draft, typed: true, send }, text);
  }

  /** Records that a save was stopped before it was sent. */
  refuse(error, change) {
    if (this.state.name !== 'saving') this.#enter({ name: 'failed', change, error });
  }

  revert() {
    const send = (base) => api('DELETE', '/messages', { query: address(this.entry), version: base.live, timeout });
    return this.#write({ done: 'Restored.', text: this.entry.file, send }, this.text);
  }

  withdraw() {
    const send = (base) => api('DELETE', '/drafts', { query: { ...address(this.entry), draft_version: base.draft }, timeout });
    return this.#write({ done: 'The draft is deleted.', draft: true, send }, this.text);
  }

  /** Makes a change from the history. Text that is being typed stays. */
  apply(change) {
    return this.#write(change, workingText(this.entry));
  }

  /** Makes the change that was refused in a conflict over the other side's. A save takes what has been typed since. */
  insist() {
    const { theirs, change } = this.state;
    this.#adopt(theirs, false);
    return change.typed ? this.save({ draft: change.draft }) : this.#write(change.forced ?? change, this.text);
  }

  /** Makes changes in turn. The result replaces the text only if that is still what replaces says. */
  #write(change, replaces) {
    this.#waiting++;
    this.#enter({ name: 'saving', change });
    return (this.#queue = this.#queue.then(async () => {
      const outcome = await this.#attempt(change);
      if (outcome.entry) this.#adopt(outcome.entry, this.text === replaces);
      if (--this.#waiting > 0) return Boolean(outcome.entry);
      if (!outcome.entry) this.#enter({ name: outcome.theirs ? 'conflict' : 'failed', change, ...outcome });
      else this.#enter(this.changed ? { name: 'changed' } : { name: 'saved', change });
      return Boolean(outcome.entry);
    }));
  }

  /** Resolves to {entry}, {theirs} or {error}. */
  async #attempt(change, base = this.#base) {
    try {
      return { entry: await change.send(base) };
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      const unanswered = error.status === 0 || error.status >= 500;
      const now = (unanswered || error.status === 412) && (await fetchEntry(this.entry).catch(() => null));
      const shows = (made) => now && made && (made.draft ? now.draft?.message : now.message) === made.text;
      if (unanswered) {
        if (shows(change) && (now.version !== base.live || versionsOf(now).draft !== base.draft)) return { entry: now };
        this.#unanswered = change;
      } else if (shows(this.#unanswered)) {
        this.#unanswered = undefined;
        return this.#attempt(change, versionsOf(now));
      }
      return now && !unanswered ? { theirs: now } : { error };
    }
  }

  #adopt(entry, withText) {
    const stored = entry !== this.entry;
    this.entry = entry;
    this.#base = versionsOf(entry);
    this.#unanswered = undefined;
    if (withText) this.text = workingText(entry);
    if (stored) edits.dispatchEvent(new CustomEvent('stored', { detail: this }));
  }

  #rest() {
    if (!this.changed) this.#base = versionsOf(this.entry);
    this.#enter({ name: this.changed ? 'changed' : 'clean' });
  }

  #enter(state) {
    this.state = state;
    if (this.changed) this.#unsaved.write({ text: this.text, base: this.#base });
    else this.#unsaved.clear();
    edits.dispatchEvent(new CustomEvent('state', { detail: this }));
  }
}
