import { api, ApiError } from './lib/api.js';
import { fill, h, superseding } from './lib/dom.js';
import { icon } from './lib/icons.js';
import { link, loadLanguages, session, setUser } from './lib/session.js';
import { button, notice, toast } from './lib/widgets.js';
import access from './screens/access.js';
import dashboard from './screens/dashboard.js';
import changes from './screens/history.js';
import languages from './screens/languages.js';
import messages from './screens/messages.js';
import place from './screens/place.js';
import review from './screens/review.js';
import signIn from './screens/signin.js';

const translating = ['admin', 'editor', 'translator'];

// A screen is a function of its root element, the address's parameters and a signal that it was left.
// It may return a function that follows a change of the parameters, and reports whether it could.
const screens = [
  { name: 'messages', title: 'Messages', show: messages, roles: translating },
  { name: 'place', title: 'Edit in place', show: place, roles: translating },
  { name: 'review', title: 'Review', show: review, roles: translating },
  { name: 'languages', title: 'Languages', show: languages, roles: translating },
  { name: 'history', title: 'History', show: changes, roles: translating },
  { name: 'dashboard', title: 'Dashboard', show: dashboard, roles: ['admin', 'metrics'] },
  { name: 'access', title: 'Access', show: access, roles: ['admin'] },
];

const app = document.getElementById('app');
const nextScreen = superseding();
let shown; // {screen, follow}

async function route() {
  const [name, query] = location.hash.slice(2).split('?');
  const params = Object.fromEntries(new URLSearchParams(query));
  if (shown?.screen.name === name && shown.follow?.(params)) return;
  const token = takeLinkedToken();
  if (token || !session.user) return showSignIn({ token });
  const signal = leaveScreen();
  const allowed = screens.filter(({ roles }) => roles.includes(session.user.role));
  const screen = allowed.find((candidate) => candidate.name === name) ?? allowed[0];
  const main = h(`main.${screen.name}`, { tabindex: -1 });
  fill(app, sidebar(allowed, screen), main);
  document.title = `${screen.title} · Weir`;
  main.focus();
  try {
    if (screen.roles === translating) await loadLanguages();
    const follow = !signal.aborted && (await screen.show(main, params, signal));
    if (!signal.aborted) shown = { screen, follow };
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    fill(main, h('h1', screen.title), notice('error', error.message), h('div', button('Try again', route)));
  }
}

/** Returns the signal of the screen that comes next. */
function leaveScreen() {
  shown = undefined;
  for (const open of document.querySelectorAll('dialog:not(.lasting)')) open.close();
  return nextScreen();
}

function showSignIn(circumstances) {
  leaveScreen();
  setUser(null);
  document.title = 'Sign in · Weir';
  signIn(app, circumstances, route);
}

/** Takes the token out of a sign-in link, so that it stays out of the address bar. */
function takeLinkedToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get('token');
  if (token) history.replaceState(null, '', '/');
  return token;
}

function sidebar(allowed, current) {
  const item = (screen) =>
    h('a', { href: link(screen.name), title: screen.title, 'aria-current': screen === current && 'page' }, icon(screen.name), h('span', screen.title));
  const { name, role } = session.user;
  return h('header.sidebar',
    h('div.brand', h('img', { src: '/_weir/logo.svg', alt: '' }), 'Weir'),
    h('nav', { 'aria-label': 'Screens' }, allowed.map(item)),
    h('div.user',
      h('div', h('strong', name), h('small', role)),
      h('button.quiet', { 'aria-label': 'Sign out', title: 'Sign out', onclick: signOut }, icon('leave'))));
}

async function signOut() {
  await api('DELETE', '/session');
  showSignIn({});
}

// Any call that a screen does not handle itself ends up as a toast. The sign-in screen explains a 401.
addEventListener('unhandledrejection', (event) => {
  if (event.reason instanceof ApiError && event.reason.status !== 401) toast(event.reason.message, 'error');
  if (event.reason instanceof ApiError || event.reason?.name === 'AbortError') event.preventDefault();
});
addEventListener('signedout', ({ detail }) => session.user && showSignIn({ reason: detail }));

// By the second half of a double click, the first may have put another button under the pointer.
addEventListener('click', (event) => {
  if (event.detail < 2 || !event.target.closest('button')) return;
  event.preventDefault();
  event.stopPropagation();
}, true);

api('GET', '/session')
  .then(({ user }) => setUser(user))
  .finally(() => {
    addEventListener('hashchange', route);
    route();
  });
