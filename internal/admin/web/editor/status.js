import { h } from '../lib/dom.js';

/** What each status of a message means. The first four are always offered as filters. */
export const statuses = {
  missing: 'Not translated: visitors see another language.',
  edited: 'Changed here; the file says something else.',
  outdated: 'The source changed after this was translated.',
  invalid: 'It does not parse, or does not fit the source.',
  conflict: 'The file changed after this edit, which still shows.',
  merged: 'The file now says the same as this edit.',
  draft: 'A draft waits for review. Visitors do not see it.',
  returned: 'A reviewer sent the draft back.',
};

const badge = (status) => h(`span.badge.${status}`, { title: statuses[status] }, status);

export const badges = ({ statuses: own, draft }) => [
  own.map(badge),
  draft?.machine && h('span.badge.machine', { title: 'A machine wrote this draft.' }, 'machine'),
];

/** The text to go on working with: the draft's, if there is one. */
export const workingText = (entry) => entry.draft?.message ?? entry.message;

/** Tells messages apart. */
export const identity = ({ locale, context, key }) => JSON.stringify([locale, context ?? '', key]);

/** The parameters that name a message in the API. */
export const address = ({ locale, context, key }) => ({ locale, context, key });
