package format

import (
	"fmt"
	"maps"
	"sync"
	"sync/atomic"

	"github.com/weir/weir/i18n/message"
)

type identity struct{ context, key string }

// index finds a locale's records by key, for messages that refer to others. It is built on first use.
type index struct {
	parts   []*part
	records func() map[string]*record
}

func newIndex(parts []*part) *index {
	return &index{parts: parts, records: sync.OnceValue(func() map[string]*record {
		records := map[string]*record{}
		for _, p := range parts {
			for i := range p.records {
				if r := &p.records[i]; r.context == "" && !r.empty() && (p.format == I18next || p.format == Rails) {
					records[r.key] = r
				}
			}
		}
		for _, p := range parts {
			for alias, key := range p.aliases {
				if records[alias] == nil {
					records[alias] = records[key]
				}
			}
		}
		return records
	})}
}

// compiler parses the records of one locale.
type compiler struct {
	locale   string
	isSource bool
	source   *index
	own      *index
	// borrowed counts the bytes that all locales' messages take from others, by nesting or by a link.
	borrowed *atomic.Int64

	entries  []Entry
	problems []Problem
	nestings []*Nesting
	seen     map[string]int
	included map[string]inclusion // by the message being parsed
}

func (c *compiler) compile(parts []*part) error {
	c.own = newIndex(parts)
	count := 0
	for _, p := range parts {
		count += len(p.records)
	}
	c.entries, c.seen = make([]Entry, 0, count), make(map[string]int, count)
	for _, p := range parts {
		parser := c.parser(p)
		for i := range p.records {
			// Translation tools write "" for what is not translated yet; Rails uses it for "no separator".
			r := &p.records[i]
			if r.empty() && p.format != Rails && (!c.isSource || p.format == Gettext) {
				continue
			}
			c.add(p, r, parser)
			if err := c.check(p, r); err != nil {
				return err
			}
		}
	}
	c.seen = nil
	return nil
}

func (c *compiler) parser(p *part) *message.Parser {
	parser, _ := message.NewParser(message.Syntax(p.format), c.locale) // every Format is a Syntax
	parser.Nested = func(name string) (message.Source, bool) {
		keys := []string{name}
		if p.namespace != "" {
			keys = []string{p.namespace + ":" + name, name}
		}
		for _, from := range []*index{c.own, c.source} {
			for _, key := range keys {
				// A plural of the default locale cannot be inlined: it would count by this language's rules.
				if r := from.records()[key]; r != nil && (from == c.own || r.more == nil) {
					c.include(name, inclusion{r.key, r.source(), from != c.own})
					return r.source(), c.borrow(r)
				}
			}
		}
		return message.Source{}, false
	}
	return parser
}

func (c *compiler) include(name string, what inclusion) {
	if c.included == nil {
		c.included = map[string]inclusion{}
	}
	c.included[name] = what
}

// borrow charges for one more use of a record's text, and reports whether the limit allows it.
func (c *compiler) borrow(r *record) bool {
	src := r.source()
	return c.borrowed.Add(int64(nodeCost+src.Len())) <= maxAliasBytes
}

// check refuses the file being read once its references, with those of the other files, pass the limit.
func (c *compiler) check(p *part, r *record) error {
	if c.borrowed.Load() > maxAliasBytes {
		return &FileError{File: p.file, Line: r.line, Err: errBorrowed}
	}
	return nil
}

// resolve returns the record with what it takes from other records and files.
func (c *compiler) resolve(p *part, r *record) *record {
	if r.more != nil && r.more.link != "" {
		if target := c.own.records()[r.more.link]; target != nil && c.borrow(target) {
			return target
		}
	}
	if p.format != ARB {
		return r
	}
	styles := map[string]string{}
	for _, template := range c.source.parts {
		maps.Copy(styles, template.styles[r.key])
	}
	maps.Copy(styles, p.styles[r.key])
	return &record{text: r.text, more: &details{source: message.Source{Styles: styles}}}
}

func (c *compiler) add(p *part, r *record, parser *message.Parser) {
	c.included = nil
	m, err := c.resolve(p, r).parse(parser)
	if err != nil {
		c.problems = append(c.problems, Problem{c.locale, r.context, r.key, r.written(), p.file, r.line, err, false})
		return
	}
	if c.included != nil {
		c.nestings = append(c.nestings, &Nesting{Key: r.key, Message: m, source: r.source(), included: c.included})
	}
	e := Entry{Context: r.context, Key: r.key, Message: m, File: p.file, Line: r.line}
	id := r.key
	if r.context != "" {
		id = r.context + contextSeparator + r.key
	}
	i, taken := c.seen[id]
	if !taken {
		c.seen[id] = len(c.entries)
		c.entries = append(c.entries, e)
		return
	}
	// gettext takes the first catalog that has a message; the other libraries let later ones override.
	if p.format != Gettext {
		c.entries[i], e = e, c.entries[i]
	}
	if kept := c.entries[i]; kept.Message.ICU() != e.Message.ICU() {
		err := fmt.Errorf("the key is also defined at %s, whose text is used", place(kept.File, kept.Line))
		c.problems = append(c.problems, Problem{c.locale, e.Context, e.Key, e.Message.ICU(), e.File, e.Line, err, true})
	}
}
