import { api } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { language, mayPublish, textIn } from '../lib/session.js';
import { button, when } from '../lib/widgets.js';
import { diff } from './diff.js';
import { address, identity } from './status.js';

/**
 * Shows events of the history, newest first. A message's latest change can be undone, and the text
 * of an earlier one restored: apply(event, change) makes such a change, as Edit describes it.
 *
 * latest maps the messages that newer events have touched to their version. undone is a message that
 * was just undone: it gets no second Undo where the first was, which would put the edit back.
 */
export function eventItems(events, { subject, apply, undone, latest = new Map() }) {
  return events.map((event) => {
    const before = event.previous?.message ?? event.file ?? '';
    const after = event.kind === 'revert' ? (event.file ?? '') : event.message;
    const first = !latest.has(identity(event));
    if (first) latest.set(identity(event), event.kind === 'revert' ? 0 : event.revision);
    const change = first ? undo(event, before) : restore(event, event.kind === 'edit' && event, after, latest.get(identity(event)));
    const offered = mayPublish() && language(event.locale).editable && !(first && undone && identity(undone) === identity(event));
    return h('li.event',
      offered && button(first ? 'Undo' : 'Restore', () => apply(event, change), first ? 'small.undo' : 'small.restore'),
      h('div.byline',
        h('strong', event.author || 'Someone'),
        event.kind === 'revert' ? 'restored the file’s text' : 'edited',
        subject?.(event),
        when(event.time)),
      h('p.text', textIn(language(event.locale)), diff(before, after)));
  });
}

function undo(event, text) {
  const send = () => api('POST', `/history/${event.revision}/undo`);
  return { done: 'Undone.', undoes: true, text, send, forced: restore(event, event.previous, text) };
}

/** Brings back an edit of a message, or with none the file's text. */
function restore(message, edit, text, latestVersion) {
  const send = ({ live: version } = { live: latestVersion }) => edit
    ? api('PUT', '/messages', { json: { ...address(message), message: edit.message, syntax: edit.syntax }, version })
    : api('DELETE', '/messages', { query: address(message), version });
  return { done: 'Restored.', text, send };
}
