import { api } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { setUser } from '../lib/session.js';
import { field, form, notice } from '../lib/widgets.js';

/** Asks for a token, or tries the one from a sign-in link. The reason is why the last session ended. */
export default function signIn(root, { token: linkedToken, reason }, done) {
  const token = h('input', { type: 'password', required: true, autocomplete: 'current-password' });
  async function submit() {
    setUser((await api('POST', '/session', { json: { token: token.value.trim() } })).user);
    done();
  }
  const element = form(submit, field('Access token', token), h('button.primary', 'Sign in'));
  fill(root, h('main.signin', h('div.card',
    h('img', { src: '/_weir/logo.svg', alt: '' }),
    h('h1', 'Sign in to Weir'),
    reason && h('div', { role: 'alert' }, notice('warning', reason)),
    element,
    h('p.hint', 'Ask whoever runs the site for a sign-in link. They can make one under Access, or with ', h('code', 'weir token'), '.'))));
  token.focus();
  if (linkedToken) {
    token.value = linkedToken;
    element.requestSubmit();
  }
}
