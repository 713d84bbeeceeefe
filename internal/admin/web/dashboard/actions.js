import { api } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { count } from '../lib/format.js';
import { loadLanguages, session } from '../lib/session.js';
import { button, card, confirmed, dialog, dialogActions, empty, field, form, select, toast, when } from '../lib/widgets.js';

export async function invalidateDialog() {
  await loadLanguages();
  const options = [['', 'All languages, and the views'], ...session.languages.map(({ locale, name }) => [locale, name])];
  async function submit(values) {
    const { problems } = await api('POST', '/invalidate', { json: { locale: values.get('locale') } });
    element.close();
    if (!problems.length) return toast('Invalidated.');
    dialog(`Invalidated, with ${count(problems.length, 'problem')} in the site's files`,
      h('ul.listing', { tabindex: 0 }, problems.map((problem) => h('li', problem))),
      h('form.actions', { method: 'dialog' }, h('button.primary', 'Close')));
  }
  const element = dialog('Invalidate', form(submit,
    h('p.hint', 'Every server rereads its files and the edits. Saving a message does not need this.'),
    field('What', select(options, '', { name: 'locale' })),
    dialogActions(h('button.primary', 'Invalidate'))));
}

export function purgeDialog() {
  async function submit(values) {
    const words = (name) => values.get(name).split(/[\s,]+/).filter(Boolean);
    await api('POST', '/purge', { json: { tags: words('tags'), paths: words('paths') } });
    element.close();
    toast('Purged.');
  }
  const element = dialog('Purge cached pages', form(submit,
    h('p.hint', 'Every server drops these pages. Leave both fields empty to drop all.'),
    field('Tags', h('input', { name: 'tags', placeholder: 'products prices' })),
    field('Paths', h('input', { name: 'paths', placeholder: '/en/pricing' })),
    dialogActions(h('button.primary', 'Purge'))));
}

/** The oldest dead letters. Its update method redraws only on a change, so that focus stays put. */
export function deadLetters() {
  const list = h('ol.events');
  const footer = h('div');
  const element = card('Dead letters', list, footer);
  element.tabIndex = -1;
  let shown;

  async function settle(method, path, done) {
    await api(method, path);
    toast(done);
    await element.update();
    element.focus({ preventScroll: true });
  }

  async function drop({ id, name }) {
    if (await confirmed('Drop this job?', `“${name}” will never run.`, 'Drop')) await settle('DELETE', `/jobs/dead/${id}`, 'Dropped.');
  }

  const item = (job) => h('li.event',
    h('div.byline',
      h('strong', job.name), h('span.badge', job.queue), `gave up after ${count(job.attempts, 'attempt')}`, when(job.died),
      h('span.spacer'),
      button('Retry', () => settle('POST', `/jobs/dead/${job.id}/retry`, 'Queued again.'), 'small.retry'),
      button('Drop', () => drop(job), 'small.drop')),
    h('p.text.bad', job.error),
    h('details', h('summary', 'Arguments'), h('code.text', JSON.stringify(job.args, null, 2))));

  element.update = async (signal) => {
    const { jobs } = await api('GET', '/jobs/dead', { query: { limit: 20 }, signal });
    const state = jobs.map(({ id, died }) => id + died).join();
    if (state === shown) return;
    shown = state;
    fill(list, jobs.map(item));
    fill(footer, !jobs.length && empty('No job has failed for good.'), jobs.length === 20 && h('p.hint', 'These are the oldest 20.'));
  };
  return element;
}
