// Typed text that is not saved yet stays in this browser, under its author's name, until it is saved
// or discarded. So it outlives a reload, a crash and the end of a session, and never shows to the next person.
import { session } from '../lib/session.js';
import { identity } from './status.js';

/** Returns the place of the current user's unsaved {text, base} for a message. */
export function unsavedFor(message) {
  const key = `unsaved ${JSON.stringify(session.user.name)} ${identity(message)}`;
  return {
    read: () => JSON.parse(localStorage.getItem(key)),
    write: (value) => localStorage.setItem(key, JSON.stringify(value)),
    clear: () => localStorage.removeItem(key),
  };
}
