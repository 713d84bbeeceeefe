package view

import (
	"fmt"
	"reflect"
	"slices"
	"text/template/parse"

	"github.com/weir/weir/i18n"
	"github.com/weir/weir/i18n/message"
	"github.com/weir/weir/render/view/internal/splice"
	"github.com/weir/weir/render/view/internal/value"
)

// A program is a compiled view. It is immutable. A general program looks up messages and addresses
// as it runs, and so serves any locale; a specialized one has folded them into its text.
type program struct {
	main        *routine
	root        parse.Node
	dictionary  splice.Dictionary
	temporaries int

	folded dependencies
	keys   keyList // of the folded messages
	size   int64   // an estimate of its bytes
}

// A routine is a template that is called rather than inlined. Its dot is variable 0.
type routine struct {
	body      block
	variables int
}

// A block is a list of steps: static text, then code, either of which may be absent.
type block []step

type step struct {
	text *splice.Run
	code func(*frame)
}

func (b block) run(f *frame) {
	for i := range b {
		s := &b[i]
		if s.text != nil {
			f.page.WriteRun(s.text)
		}
		if s.code != nil {
			if s.code(f); f.jump != noJump {
				return
			}
		}
	}
}

// A jump is a break or continue on its way out to its loop.
type jump uint8

const (
	noJump jump = iota
	breakLoop
	continueLoop
)

// A frame is the state of one render. Compiled code fails by panicking, with at set to the place.
type frame struct {
	page      splice.Page
	jump      jump
	variables []reflect.Value // of the running routine
	stack     []reflect.Value // arguments of the calls under way
	depth     int
	longest   int // page so far
	at        parse.Node
	misses    []*i18n.Miss
	env       env

	// Temporaries live for one action, and let text pass between view functions without allocation.
	values  []message.Value
	strings []string
	arena   []byte
}

// run renders with the env that the caller has entered.
func (f *frame) run(b *binding, dot reflect.Value) (err error) {
	p := b.program
	f.env.folded = p.keys
	f.page.Reset(&p.dictionary)
	f.page.Bytes = slices.Grow(f.page.Bytes, f.longest)
	f.reserve(p.main.variables, p.temporaries)
	f.at, f.misses = p.root, b.misses
	variables := f.variables
	defer func() {
		if fault := recover(); fault != nil {
			err = errorAt(f.at, asError(fault))
		}
		f.variables, f.longest = variables, max(f.longest, len(f.page.Bytes))
		f.forget()
	}()
	f.variables[0] = dot
	p.main.body.run(f)
	return nil
}

// spareVariables lets recursive templates go some way down without allocating.
const spareVariables = 128

func (f *frame) reserve(variables, temporaries int) {
	f.variables = slices.Grow(f.variables[:0], variables+spareVariables)[:variables]
	f.values = slices.Grow(f.values[:0], temporaries)[:temporaries]
	f.strings = slices.Grow(f.strings[:0], temporaries)[:temporaries]
}

// forget lets go of the request's data.
func (f *frame) forget() {
	clear(f.variables)
	clear(f.stack[:cap(f.stack)])
	clear(f.values)
	clear(f.strings)
	f.stack, f.arena = f.stack[:0], f.arena[:0]
	f.jump, f.depth, f.at, f.misses = noJump, 0, nil, nil
	f.env.leave()
}

func asError(fault any) error {
	if err, ok := fault.(error); ok {
		return err
	}
	return fmt.Errorf("%v", fault)
}

// check fails the render at a node if err is not nil.
func (f *frame) check(at parse.Node, err error) {
	if err != nil {
		f.at = at
		panic(err)
	}
}

// take removes the end of the page and returns it as a string that lasts until the render ends.
func (f *frame) take(from int) string {
	start := len(f.arena)
	f.arena = append(f.arena, f.page.Bytes[from:]...)
	f.page.Bytes = f.page.Bytes[:from]
	return value.Borrow(f.arena[start:])
}

// maxDepth is text/template's limit on nested calls.
const maxDepth = 100000

// call runs r with variables of its own, above the caller's first few.
func (f *frame) call(r *routine, above int, dot reflect.Value) {
	if f.depth++; f.depth > maxDepth {
		panic(fmt.Errorf("exceeded maximum template depth (%d)", maxDepth))
	}
	outer := f.variables
	f.variables = slices.Grow(outer[above:above], r.variables)[:r.variables]
	f.variables[0] = dot
	r.body.run(f)
	clear(f.variables)
	f.variables = outer
	f.depth--
}
