import { api } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { session } from '../lib/session.js';
import { field, form } from '../lib/widgets.js';

/** Asks for a token, or tries the one from a sign-in link. */
export default function signIn(root, linkedToken, done) {
  const token = h('input', { type: 'password', required: true, autocomplete: 'current-password' });
  async function submit() {
    session.user = (await api('POST', '/session', { json: { token: token.value.trim() } })).user;
    done();
  }
  const element = form(submit, field('Access token', token), h('button.primary', 'Sign in'));
  fill(root, h('main.signin', h('div.card',
    h('img', { src: '/_weir/logo.svg', alt: '' }),
    h('h1', 'Sign in to Weir'),
    element,
    h('p.hint', 'Ask whoever runs the site for a sign-in link. They can make one under Access, or with ', h('code', 'weir token'), '.'))));
  token.focus();
  if (linkedToken) {
    token.value = linkedToken;
    element.requestSubmit();
  }
}
