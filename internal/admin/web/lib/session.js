import { actAs, api, withQuery } from './api.js';

/** Who is signed in, the site's languages with their coverage, and whether a machine translates. */
export const session = { user: null, languages: [], machine: false };

export function setUser(user) {
  session.user = user;
  actAs(user?.name);
}

/** A translator may not: its changes are drafts. */
export const mayPublish = () => session.user.role !== 'translator';

export async function loadLanguages() {
  ({ locales: session.languages, machine: session.machine } = await api('GET', '/locales'));
}

export const sourceLanguage = () => session.languages[0];

/** Finds a language. One that the site no longer has may still appear in the history. */
export const language = (tag) =>
  session.languages.find(({ locale }) => locale === tag) ?? { locale: tag, name: tag, direction: 'auto', forms: [] };

/** The language to work in: the one asked for, the last one used, or the first that the user may translate. */
export function chooseLanguage(tag) {
  const wanted = tag ?? localStorage.getItem('locale');
  const chosen =
    session.languages.find(({ locale }) => locale === wanted) ??
    session.languages.slice(1).find(({ editable }) => editable) ??
    sourceLanguage();
  localStorage.setItem('locale', chosen.locale);
  return chosen;
}

/** The attributes of an element that holds text in a language. */
export const textIn = ({ locale, direction }) => ({ lang: locale, dir: direction });

export const link = (screen, query) => withQuery(`#/${screen}`, query);

/**
 * Puts a screen's state in the address, so that it can be reloaded and shared. The first message
 * that a screen opens is a step in the browser's history, so that Back closes it.
 */
export function remember(screen, query) {
  const address = link(screen, query);
  if (query.key && !history.state?.opened && !/[?&]key=/.test(location.hash)) history.pushState({ opened: true }, '', address);
  else history.replaceState(history.state, '', address);
}
