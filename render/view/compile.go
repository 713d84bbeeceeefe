package view

import (
	"slices"
	"strings"
	"text/template/parse"

	"github.com/weir/weir/i18n"
	"github.com/weir/weir/i18n/cldr"
	"github.com/weir/weir/i18n/message"
)

// A compiler turns a view's escaped trees into a program.
type compiler struct {
	view     *View
	program  *program
	folder   frame // evaluates constant expressions
	routines map[string]*routine
	known    map[[2]string]lookedUp // by context and key
	binding  *binding
	tested   map[string]bool // the fields that the view tests for; nil unless it is strict
	closures int
	loops    int // around the code under way
	nodes    int // compiled so far, which limits inlining and unrolling

	builder
	names
	routine     *routine
	inlined     []string // the templates being inlined, outermost first
	variables   int      // slots in use
	temporaries int
}

// A builder collects one block.
type builder struct {
	steps   block
	pending []byte // static text that is not yet a step
	misses  []int  // to count whenever the block runs
	tails   []tail // of the branches just before the pending text
}

// A tail is the static text at the end of a branch, held back so that what follows the branch can join it.
type tail struct {
	branch *block
	text   []byte
}

// maxJoined is the longest text that is copied into each of the branches beside it. In a loop,
// a run fewer to write and to compress in each turn is worth that much memory.
const maxJoined = 48

type lookedUp struct {
	message *message.Message
	miss    int // an index into a binding's misses, or -1
}

func newCompiler(v *View) *compiler {
	p := &program{root: v.trees[v.linked.entry].Root}
	return &compiler{view: v, program: p, binding: &binding{program: p}, routines: map[string]*routine{}}
}

// compileGeneral folds only what no table or Site can change.
func (v *View) compileGeneral(strict bool) *binding {
	c := newCompiler(v)
	if strict {
		c.tested = testedNames(v.linked.trees)
	}
	c.program.main = c.subroutine(v.linked.entry)
	return c.binding
}

// compileFor specializes the view for a table, and for links unless they are nil.
func (v *View) compileFor(table *i18n.Table, locale *cldr.Locale, links *Links) *binding {
	c := newCompiler(v)
	p := c.program
	p.folded.links, c.known = links.clone(), map[[2]string]lookedUp{}
	c.binding.generation, c.binding.links = table.Generation(), links
	c.folder.env.enter(v, &Scope{Table: table, Links: p.folded.links}, locale)
	c.folder.env.site, c.folder.env.folding = recordingSite{v.set.site, &p.folded}, c
	p.main = c.subroutine(v.linked.entry)
	p.keys, p.size = p.folded.keys(), c.size()
	return c.binding
}

// size estimates the program's memory. TestTheBudgetCountsWhatProgramsHold keeps the weights honest.
func (c *compiler) size() int64 {
	const perClosure, perDependency, perLanguage = 400, 64, 200
	folded := &c.program.folded
	size := c.program.dictionary.Size() + perClosure*c.closures + perDependency*(len(folded.messages)+len(folded.addresses))
	if folded.links != nil {
		size += perLanguage * len(folded.links.Languages)
	}
	return int64(size)
}

// specialized reports whether the compiler has a table to fold with.
func (c *compiler) specialized() bool { return c.folder.env.folding != nil }

// canFold reports whether the compiler knows what a function needs.
func (c *compiler) canFold(n need) bool {
	return n == needsNothing || n == needsLocale && c.specialized() || n == needsLinks && c.program.folded.links != nil
}

// depend looks up a message and notes that the program is right only while it stays the same.
func (c *compiler) depend(context, key string) *message.Message {
	found, ok := c.known[[2]string{context, key}]
	if !ok {
		m, miss := c.folder.env.Table.Peek(context, key)
		found = lookedUp{m, -1}
		if miss != nil {
			found.miss = len(c.binding.misses)
			c.binding.misses = append(c.binding.misses, miss)
		}
		d := foldedMessage{strings.Clone(context), strings.Clone(key), m, miss != nil}
		c.known[[2]string{d.context, d.key}] = found
		c.program.folded.messages = append(c.program.folded.messages, d)
	}
	if found.miss >= 0 {
		c.misses = append(c.misses, found.miss)
	}
	return found.message
}

// text adds static text.
func (c *compiler) text(s string) { c.pending = append(c.pending, s...) }

func (c *compiler) flush() {
	var joined []byte
	if len(c.tails) > 0 && len(c.pending) <= maxJoined {
		joined, c.pending = c.pending, nil
	}
	for _, t := range c.tails {
		if text := string(t.text) + string(joined); text != "" {
			c.program.dictionary.Optional(func() { *t.branch = append(*t.branch, step{text: c.program.dictionary.Add(text)}) })
		}
	}
	c.tails = nil
	if len(c.pending) > 0 {
		c.steps = append(c.steps, step{text: c.program.dictionary.Add(string(c.pending))})
		c.pending = c.pending[:0]
	}
}

// emit adds code.
func (c *compiler) emit(code func(*frame)) {
	c.closures++
	c.flush()
	if last := len(c.steps) - 1; last >= 0 && c.steps[last].code == nil {
		c.steps[last].code = code
	} else {
		c.steps = append(c.steps, step{code: code})
	}
}

// before adds code that writes nothing. It goes ahead of the pending text, which can then go on growing.
func (c *compiler) before(code func(*frame)) {
	pending, tails := c.pending, c.tails
	c.pending, c.tails = nil, nil
	c.emit(code)
	c.pending, c.tails = pending, tails
}

// block returns what build adds, apart from the block under way.
func (c *compiler) block(build func()) block {
	c.flush()
	outer := c.builder
	c.builder = builder{}
	build()
	c.flush()
	steps := c.steps
	if misses := c.misses; len(misses) > 0 {
		steps = slices.Insert(steps, 0, step{code: func(f *frame) {
			for _, i := range misses {
				f.misses[i].Count()
			}
		}})
	}
	c.builder = outer
	return steps
}

// optional is block for code that may not run.
func (c *compiler) optional(build func()) (b block) {
	c.flush()
	c.program.dictionary.Optional(func() { b = c.block(build) })
	return b
}

// branch emits code that runs one of n blocks, which build compiles. choose must write nothing.
func (c *compiler) branch(n int, build func(i int), choose func(*frame) int) {
	var lead []byte
	if c.loops > 0 && len(c.tails) == 0 && len(c.pending) <= maxJoined {
		lead, c.pending = c.pending, nil
	}
	blocks := make([]block, n)
	var tails []tail
	for i := range blocks {
		blocks[i] = c.optional(func() {
			c.pending = slices.Clone(lead)
			if build(i); c.loops > 0 {
				if len(c.tails) > 0 {
					c.flush()
				}
				tails, c.pending = append(tails, tail{&blocks[i], c.pending}), nil
			}
		})
	}
	c.emit(func(f *frame) { blocks[choose(f)].run(f) })
	c.tails = tails
}

// list compiles nodes in order. A nil list is empty.
func (c *compiler) list(list *parse.ListNode) {
	if list == nil {
		return
	}
	for _, node := range list.Nodes {
		c.nodes++
		temporaries := c.temporaries
		switch n := node.(type) {
		case *parse.TextNode:
			c.pending = append(c.pending, n.Text...)
		case *parse.ActionNode:
			c.action(n)
		case *parse.IfNode:
			c.scoped(func() { c.conditional(&n.BranchNode) })
		case *parse.WithNode:
			c.scoped(func() { c.conditional(&n.BranchNode) })
		case *parse.RangeNode:
			c.scoped(func() { c.loop(n) })
		case *parse.TemplateNode:
			c.template(n)
		case *parse.BreakNode:
			c.emit(func(f *frame) { f.jump = breakLoop })
		case *parse.ContinueNode:
			c.emit(func(f *frame) { f.jump = continueLoop })
		}
		c.temporaries = temporaries
	}
}

// temporary reserves n adjacent places in a frame's values and strings until the end of the action.
func (c *compiler) temporary(n int) int {
	c.temporaries += n
	c.program.temporaries = max(c.program.temporaries, c.temporaries)
	return c.temporaries - n
}
