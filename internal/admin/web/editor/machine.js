import { api } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { count, number } from '../lib/format.js';
import { mayPublish } from '../lib/session.js';
import { button, confirmed, notice } from '../lib/widgets.js';

/** Has the machine draft all that a language is missing. */
export async function startMachine({ locale, name }, onchange) {
  const text = 'The source of each message that has neither a translation nor a draft is sent to the configured model. Its answers wait for review.';
  if (!(await confirmed(`Draft ${name} by machine?`, text, 'Start', 'primary'))) return;
  await api('POST', '/machine/drafts', { json: { locale } });
  await onchange();
}

/** How far the machine has come with a language, or how its last run ended. */
export function machineProgress({ locale, editable, machine: { running, total, drafted, skipped, error } }, onchange) {
  const left = skipped > 0 && ` It left out ${number(skipped)}: its text did not pass the checks, or someone was faster.`;
  const stop = () => api('DELETE', '/machine/drafts', { query: { locale } }).then(onchange);
  if (!running) return notice(error || skipped ? 'warning' : 'info', `The machine drafted ${count(drafted, 'message')}.`, left, error && ` ${error}`);
  return h('div.stack.tight',
    h('div.coverage',
      h('progress', { max: total || 1, value: drafted + skipped, 'aria-label': 'Drafted by machine' }),
      `${number(drafted + skipped)} of ${number(total)}`,
      editable && mayPublish() && button('Stop', stop, 'small.stop')),
    error && notice('warning', error, ' Trying again.'));
}
