import { api } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { language, textIn } from '../lib/session.js';
import { button, when } from '../lib/widgets.js';
import { diff } from './diff.js';
import { identity } from './status.js';

/**
 * Shows events of the history, newest first. Only a message's latest change can be undone:
 * seen holds the messages that newer events have touched.
 */
export function eventItems(events, { subject, onundo, seen = new Set() }) {
  return events.map((event) => {
    const latest = !seen.has(identity(event));
    seen.add(identity(event));
    const undo = async () => onundo(await api('POST', `/history/${event.revision}/undo`));
    const before = event.previous?.message ?? event.file ?? '';
    const after = event.kind === 'revert' ? (event.file ?? '') : event.message;
    return h('li.event',
      latest && language(event.locale).editable && button('Undo', undo, 'small.undo'),
      h('div.byline',
        h('strong', event.author || 'Someone'),
        event.kind === 'revert' ? 'restored the file’s text' : 'edited',
        subject?.(event),
        when(event.time)),
      h('p.text', textIn(language(event.locale)), diff(before, after)));
  });
}
