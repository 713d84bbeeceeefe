import { h } from '../lib/dom.js';
import { notice, when } from '../lib/widgets.js';

/** What someone should know about a message's draft before publishing it. */
export function draftNotices({ draft }) {
  const by = draft.machine ? `A machine wrote this draft for ${draft.author}` : `${draft.author} wrote this draft`;
  return [
    draft.returned_by
      ? notice('warning', `${draft.returned_by} returned this draft${draft.comment ? ': ' : '.'}`, h('bdi', draft.comment))
      : notice('info', by, ', ', when(draft.time), '. Visitors do not see it.'),
    staleNotice(draft),
  ];
}

const staleness = {
  source: 'The source has changed since the draft was written.',
  message: 'The live text has changed since the draft was written.',
};

export const staleNotice = (draft) => draft.stale && notice('warning', staleness[draft.stale]);
