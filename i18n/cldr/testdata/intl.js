// Reads {tags, probes} and writes what Intl gives for each tag that it has data for, in the order of the probes.
// A probe is the body of a function of the tag.
const { tags, probes } = JSON.parse(require('fs').readFileSync(0))
const when = new Date('2027-03-08T21:45:30Z')
const number = (tag, n, options) => new Intl.NumberFormat(tag, options).format(n)
const date = (tag, options) => new Intl.DateTimeFormat(tag, { timeZone: 'UTC', ...options }).format(when)
// Where an API has nothing for a language it answers in English, which is no result.
const own = (api, tag, use) => api.resolvedOptions().locale.split('-')[0] === tag.split('-')[0] ? use(api) : ''
const forms = (tag, type, counts) => own(new Intl.PluralRules(tag, { type }), tag, rules => counts.map(n => rules.select(n)).join())
const functions = probes.map(body => new Function('tag', 'number', 'date', 'forms', 'own', 'return ' + body))
const results = {}
for (const tag of tags) {
  if (new Intl.NumberFormat(tag).resolvedOptions().locale === tag) {
    results[tag] = functions.map(probe => probe(tag, number, date, forms, own))
  }
}
console.log(JSON.stringify({ cldr: process.versions.cldr, results }))
