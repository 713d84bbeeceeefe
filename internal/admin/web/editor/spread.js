import { api } from '../lib/api.js';
import { fill, sleep } from '../lib/dom.js';
import { notice } from '../lib/widgets.js';

const attempts = 12;

/** Shows in element how many servers have what this one has, asking again until all do. */
export async function showSpread(element, done, signal) {
  fill(element, notice('check', done));
  let revision;
  for (let attempt = 1; attempt <= attempts && element.isConnected; attempt++) {
    const answer = await api('GET', '/servers', { signal });
    revision ??= answer.revision;
    const all = answer.servers.length;
    const live = answer.servers.filter((server) => !server.other_database && server.revision >= revision).length;
    const where = all === 1 ? 'this server' : `${live} of ${all} servers`;
    fill(element, notice(live === all ? 'check' : 'warning', `${done} Live on ${where}.`));
    if (live === all) return;
    await sleep(attempt * 100);
  }
}
