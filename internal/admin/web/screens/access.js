import { api } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { loadLanguages, session } from '../lib/session.js';
import { button, confirmed, dialog, dialogActions, field, form, heading, select, table, toast, when } from '../lib/widgets.js';

const roles = [
  ['editor', 'Editor: changes messages, and reviews drafts'],
  ['translator', 'Translator: saves only drafts'],
  ['admin', 'Admin: does everything'],
  ['metrics', 'Metrics: only reads the numbers'],
];

/** The named tokens. */
export default async function access(root) {
  const tokens = table('Tokens', ['Name', 'Role', 'Languages', 'Created', '#Action'], 'No named tokens yet.');
  fill(root,
    heading('Access', button('New token', () => createDialog(load), 'primary')),
    h('div.card',
      h('p.hint', 'Give each person and each script a token of its own: the history shows its name, and you can revoke it alone.'),
      tokens));
  await Promise.all([load(), loadLanguages()]);

  async function load() {
    const row = ({ name, role, locales, created }) => [
      h('strong', name),
      h('span.badge', role),
      role === 'metrics' ? '–' : locales?.join(', ') || 'All',
      when(created),
      button('Revoke', () => revoke(name), 'small'),
    ];
    tokens.update((await api('GET', '/tokens')).tokens.map(row));
  }

  async function revoke(name) {
    if (!(await confirmed('Revoke this token?', `“${name}” will be signed out on every server at once.`, 'Revoke'))) return;
    await api('DELETE', '/tokens', { query: { name } });
    toast('Revoked.');
    await load();
    root.focus();
  }
}

function createDialog(oncreate) {
  const tick = ({ locale, name }) => h('label.tick', h('input', { type: 'checkbox', name: 'locale', value: locale }), name);
  const languages = h('fieldset', h('legend', 'Languages (tick none for all)'), session.languages.map(tick));
  const onchange = (event) => (languages.hidden = languages.disabled = !['editor', 'translator'].includes(event.target.value));
  async function submit(values) {
    const json = { name: values.get('name').trim(), role: values.get('role'), locales: values.getAll('locale') };
    const { token } = await api('POST', '/tokens', { json });
    element.close();
    showSecret(token);
    oncreate();
  }
  const element = dialog('New token', form(submit,
    field('Name', h('input', { name: 'name', required: true, maxlength: 64, autocomplete: 'off' })),
    field('Role', select(roles, 'editor', { name: 'role', onchange })),
    languages,
    dialogActions(h('button.primary', 'Create'))));
}

function showSecret(token) {
  const element = dialog('Copy it now', h('form.stack', { method: 'dialog' },
    h('p.hint', 'Only a hash is stored, so this is the one time that you see it.'),
    copyable('Sign-in link, for a person', `${location.origin}/#token=${token}`),
    copyable('Token, for a script', token),
    h('div.actions', h('button.primary', 'Done'))));
  element.classList.add('lasting');
}

function copyable(label, value) {
  const input = h('input.secret', { readonly: true, value, onfocus: () => input.select() });
  const copy = button('Copy', () => {
    input.select();
    // navigator.clipboard does not exist over plain HTTP, which the admin listener speaks.
    if (document.execCommand('copy')) fill(copy, 'Copied');
  }, 'plain.copy');
  return h('div.copyable', field(label, input), copy);
}
