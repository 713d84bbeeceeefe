package view

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/template/parse"
)

// Info is what a view uses, in its own file and in the layouts and partials that it reaches.
type Info struct {
	Uses []Use  // those with a constant key
	Slow string // why html/template runs the view; empty if it is compiled

	UserFuncs bool // it calls one of Config.Funcs
	Request   bool // it calls field, fieldError or requestID
	Clock     bool // it calls relative
	Links     bool // it calls canonical, alternates or languages
}

// A Use is one call that shows a message.
type Use struct {
	Context, Key string
	Args         []string // the names given, other than those given a tag
	ComputedArgs bool     // names are computed or come in a map, so Args may be incomplete
	Rich         bool
	File         string
	Line         int

	tags       []string // the names given a tag
	contextArg string   // the value of the argument "context", if it is constant
}

type assetUse struct {
	path string
	at   parse.Node
}

// inspect fills in what v uses, and refuses calls that cannot work.
func inspect(v *View) error {
	var faults []error
	for _, name := range slices.Sorted(maps.Keys(v.unit.trees)) {
		for _, pipe := range find[*parse.PipeNode](v.unit.trees[name].Root) {
			for i, command := range pipe.Cmds {
				faults = append(faults, v.inspectCall(command.Args[0], arguments(pipe, i)))
				for _, operand := range command.Args[1:] {
					faults = append(faults, v.inspectCall(operand, nil))
				}
			}
		}
		for _, chain := range find[*parse.ChainNode](v.unit.trees[name].Root) {
			faults = append(faults, v.inspectCall(chain.Node, nil))
		}
	}
	slices.SortStableFunc(v.info.Uses, func(a, b Use) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line)
	})
	v.info.Slow = whySlow(v.trees)
	return errors.Join(append(faults, guardScripts(v))...)
}

// inspectCall notes a node if it names a function.
func (v *View) inspectCall(node parse.Node, args []parse.Node) error {
	id, ok := node.(*parse.IdentifierNode)
	if !ok {
		return nil
	}
	fn := functions[id.Ident]
	if fn == nil {
		v.info.UserFuncs = v.info.UserFuncs || v.set.callees[id.Ident] != nil
		return nil
	}
	if len(args) < fn.min || fn.max >= 0 && len(args) > fn.max {
		return errorAt(id, fmt.Errorf("wrong number of arguments: write %s", fn.usage))
	}
	v.info.Links = v.info.Links || fn.needs == needsLinks
	v.info.Request = v.info.Request || fn.needs == needsRequest
	v.info.Clock = v.info.Clock || fn.needs == needsClock && len(args) == 1

	var err error
	switch {
	case fn.wording != nil:
		err = v.inspectWording(id, *fn.wording, args)
	case id.Ident == "tag":
		err = inspectTag(args)
	case id.Ident == "asset":
		if path, ok := constantText(args[0]); ok {
			v.assets = append(v.assets, assetUse{path, id})
		}
	}
	if err != nil {
		return errorAt(id, fmt.Errorf("%w: write %s", err, fn.usage))
	}
	return nil
}

func (v *View) inspectWording(at parse.Node, w wording, args []parse.Node) error {
	use := Use{Rich: w.rich}
	use.File, use.Line = position(at)
	pairs := args[w.leading():]
	if len(pairs)%2 != 0 {
		if _, literal := constantText(pairs[0]); literal || len(pairs) > 1 {
			return errPairs
		}
		use.ComputedArgs, pairs = true, nil
	}
	for pair := range slices.Chunk(pairs, 2) {
		use.addPair(pair[0], pair[1])
	}
	var known bool
	if use.Key, known = constantText(args[w.leading()-1]); known && w.context {
		use.Context, known = constantText(args[0])
	}
	if known {
		v.info.Uses = append(v.info.Uses, use)
	}
	return nil
}

func (u *Use) addPair(nameNode, valueNode parse.Node) {
	name, known := constantText(nameNode)
	pipe, isPipe := valueNode.(*parse.PipeNode)
	switch {
	case !known:
		u.ComputedArgs = true
	case isPipe && callee(lastCommand(pipe.Cmds)) == "tag":
		u.tags = append(u.tags, name)
	default:
		u.Args = append(u.Args, name)
		if name == contextArg {
			u.contextArg, _ = constantText(valueNode)
		}
	}
}

func inspectTag(args []parse.Node) error {
	if len(args)%2 == 0 {
		return errPairs
	}
	var names []string
	for i, arg := range args {
		if i > 0 && i%2 == 0 {
			continue
		}
		name, ok := arg.(*parse.StringNode)
		if !ok {
			return errors.New("the element and its attributes must be named in quotes")
		}
		names = append(names, name.Text)
	}
	return checkTag(names[0], names[1:])
}

// whySlow names something in the escaped trees that the compiler does not take.
func whySlow(trees map[string]*parse.Tree) string {
	for _, name := range slices.Sorted(maps.Keys(trees)) {
		for _, pipe := range find[*parse.PipeNode](trees[name].Root) {
			if callee(pipe.Cmds[0]) == "_eval_args_" {
				return errorAt(pipe, errors.New("html or urlquery is called with arguments; remove it, since views escape values by themselves")).Error()
			}
			for _, inner := range find[*parse.PipeNode](pipe)[1:] {
				if len(inner.Decl) > 0 {
					return errorAt(inner, errors.New("a variable is set inside parentheses; set it in an action of its own")).Error()
				}
			}
		}
	}
	return ""
}
