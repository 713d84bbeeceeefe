/** A refusal by the server, with its problem+json document. */
export class ApiError extends Error {
  constructor(status, problem) {
    super(problem.detail ?? problem.title);
    this.status = status;
    this.problem = problem;
  }
}

/** Adds the parameters that have a value to a path. */
export function withQuery(path, query = {}) {
  const search = new URLSearchParams(Object.entries(query).filter(([, value]) => value)).toString();
  return search ? `${path}?${search}` : path;
}

/** Calls the admin API. A version becomes If-Match; a file is sent as it is. */
export async function api(method, path, { query, json, file, version, signal } = {}) {
  const headers = {};
  if (json) headers['Content-Type'] = 'application/json';
  if (version !== undefined) headers['If-Match'] = `"${version}"`;
  const body = file ?? (json && JSON.stringify(json));
  const response = await fetch(withQuery(`/api${path}`, query), { method, headers, body, signal }).catch((error) => {
    throw signal?.aborted ? error : new ApiError(0, { title: 'The server does not answer.' });
  });
  if (response.ok) return response.status === 204 ? null : response.json();
  if (response.status === 401 && path !== '/session') dispatchEvent(new Event('signedout'));
  throw new ApiError(response.status, await response.json().catch(() => ({ title: `The server answered ${response.status}.` })));
}
