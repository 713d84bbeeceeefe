package format

import (
	"maps"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/weir/weir/i18n/message"
)

// An index finds a locale's records by key, for messages that refer to others. It returns nil for an unknown key.
type index func(key string) *record

// newIndex is the index of parts that are read on their own. It is built on first use.
func newIndex(parts []*part) index {
	records := sync.OnceValue(func() map[string]*record {
		records := map[string]*record{}
		for _, p := range parts {
			for i := range p.records {
				if r := &p.records[i]; r.context == "" && !r.empty() {
					records[r.otherKey()], records[r.key] = r, r
				}
			}
		}
		return records
	})
	return func(key string) *record { return records()[key] }
}

// needsOthers reports whether a record cannot be parsed without others: it includes or links to them,
// or takes its placeholders' formats or names from the default locale.
func (r *record) needsOthers(format Format) bool {
	switch format {
	case I18next:
		return strings.Contains(r.text, "$t(") || r.more != nil && strings.Contains(r.written(), "$t(")
	case ARB:
		return strings.Contains(r.text, "{")
	}
	return r.more != nil && (r.more.link != "" || r.more.arguments != nil)
}

// compiler parses the records of one locale that need others.
type compiler struct {
	locale      string
	own, source index
	// borrowed counts the bytes that all locales' messages take from others, by nesting or by a link. charged is this one's share.
	borrowed *atomic.Int64
	charged  int64

	nestings []*Nesting
	included map[string]inclusion // by the message being parsed
}

// compile returns former if the record still gives that message.
func (c *compiler) compile(p *part, r *record, parser *message.Parser, former *message.Message) (*message.Message, error) {
	c.included = nil
	m, err := c.resolve(p, r).parse(parser)
	if err != nil {
		return nil, err
	}
	if m = message.Unchanged(former, m); c.included != nil {
		c.nestings = append(c.nestings, &Nesting{Key: r.key, Message: m, source: r.source(), included: c.included})
	}
	return m, nil
}

func (c *compiler) parser(p *part) *message.Parser {
	parser, _ := message.NewParser(message.Syntax(p.format), c.locale) // every Format is a Syntax
	parser.Nested = func(name string) (message.Source, bool) {
		keys := []string{name}
		if p.namespace != "" {
			keys = []string{p.namespace + ":" + name, name}
		}
		for i, from := range []index{c.own, c.source} {
			for _, key := range keys {
				// A plural of the default locale cannot be inlined: it would count by this language's rules.
				if r := from(key); r != nil && (i == 0 || !r.counts()) {
					put(&c.included, name, inclusion{r.key, r.source(), i > 0})
					return r.source(), c.borrow(r)
				}
			}
		}
		return message.Source{}, false
	}
	return parser
}

// borrow charges for one more use of a record's text, and reports whether the limit allows it.
func (c *compiler) borrow(r *record) bool {
	src := r.source()
	cost := int64(nodeCost + src.Len())
	c.charged += cost
	return c.borrowed.Add(cost) <= maxAliasBytes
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
	for range maxDepth {
		if r.more == nil || r.more.link == "" {
			break
		}
		target := c.own(r.more.link)
		if target == nil || !c.borrow(target) {
			break
		}
		r = target
	}
	if p.format != ARB && (r.more == nil || r.more.arguments == nil) {
		return r
	}
	template := c.source(r.key)
	if template == nil || template.more == nil {
		return r
	}
	if p.format != ARB {
		return &record{text: renameArguments(r.text, r.more.arguments, template.more.arguments)}
	}
	styles := map[string]string{}
	maps.Copy(styles, template.source().Styles)
	maps.Copy(styles, r.source().Styles)
	return &record{text: r.text, more: &details{source: message.Source{Styles: styles}}}
}
