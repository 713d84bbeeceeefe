/** A refusal by the server, with its problem+json document. The status is 0 if no answer came. */
export class ApiError extends Error {
  constructor(status, problem) {
    super(problem.detail ?? problem.title);
    this.status = status;
    this.problem = problem;
  }
}

// A little longer than the server works on a request.
const defaultTimeout = 65_000;

let expectedUser;

/** Names whom this tab works for. Tabs share the cookie, so the server refuses a request once it is someone else's. */
export function actAs(name) {
  expectedUser = name;
}

/** Adds the parameters that have a value to a path. */
export function withQuery(path, query = {}) {
  const search = new URLSearchParams(Object.entries(query).filter(([, value]) => value)).toString();
  return search ? `${path}?${search}` : path;
}

/** Calls the admin API. A version becomes If-Match; a file is sent as it is; read takes the answer's body. */
export async function api(method, path, { query, json, file, version, signal, timeout = defaultTimeout, read = readJSON } = {}) {
  const headers = {};
  if (json) headers['Content-Type'] = 'application/json';
  if (version !== undefined) headers['If-Match'] = `"${version}"`;
  if (expectedUser) headers['Weir-User'] = encodeURIComponent(expectedUser);
  const body = file ?? (json && JSON.stringify(json));
  const limited = AbortSignal.any([AbortSignal.timeout(timeout), signal].filter(Boolean));
  let response;
  try {
    response = await fetch(withQuery(`/api${path}`, query), { method, headers, body, signal: limited });
    if (response.ok) return await read(response);
  } catch (error) {
    throw signal?.aborted ? error : new ApiError(0, { title: 'The server does not answer.' });
  }
  const refusal = new ApiError(response.status, await response.json().catch(() => ({ title: `The server answered ${response.status}.` })));
  if (response.status === 401 && path !== '/session') dispatchEvent(new CustomEvent('signedout', { detail: refusal.message }));
  throw refusal;
}

const readJSON = (response) => (response.status === 204 ? null : response.json());

/** Saves what the API answers as a file. Unlike a link, it fails as any other call does. */
export async function download(path, query) {
  const read = async (response) => [await response.blob(), response.headers.get('Content-Disposition')];
  const [content, disposition] = await api('GET', path, { query, read });
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement('a'), { href, download: /filename="(.*)"/.exec(disposition)[1] }).click();
  setTimeout(() => URL.revokeObjectURL(href), defaultTimeout);
}
