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

type assetUse struct {
	path string
	at   parse.Node
}

// inspect fills in what s uses, and refuses calls that cannot work.
func (s *source) inspect() error {
	var faults []error
	for _, name := range slices.Sorted(maps.Keys(s.linked.trees)) {
		faults = append(faults, s.inspectTree(s.linked.trees[name])...)
	}
	s.inspectUncalled()
	slices.SortStableFunc(s.info.Uses, func(a, b Use) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line)
	})
	slices.Sort(s.info.Shared)
	slices.Sort(s.info.Prefixes)
	s.info.Shared, s.info.Prefixes = slices.Compact(s.info.Shared), slices.Compact(s.info.Prefixes)
	s.info.Slow, s.info.ContentType = whySlow(s.trees), s.linked.files[0].contentType
	if s.info.ContentType == HTML {
		faults = append(faults, guardScripts(s))
	}
	return errors.Join(faults...)
}

func (s *source) inspectTree(tree *parse.Tree) (faults []error) {
	inspect := func(node parse.Node, args []parse.Node) {
		if err := s.inspectCall(node, args); err != nil {
			faults = append(faults, err)
		}
	}
	each(tree.Root, func(pipe *parse.PipeNode) {
		for i, command := range pipe.Cmds {
			inspect(command.Args[0], arguments(pipe, i))
			for _, operand := range command.Args[1:] {
				inspect(operand, nil)
			}
		}
	})
	each(tree.Root, func(chain *parse.ChainNode) { inspect(chain.Node, nil) })
	return faults
}

// inspectUncalled lists what is named in the defines that the view's own file never calls, such as
// a mail's subject, so that checks see it. What they need in order to run is for their blocks to say.
func (s *source) inspectUncalled() {
	own := s.linked.files[0]
	if s.linked.entry != own.body {
		return
	}
	uncalled := source{funcs: s.funcs}
	for _, name := range slices.Sorted(maps.Keys(own.trees)) {
		if s.linked.trees[name] == nil {
			uncalled.inspectTree(own.trees[name])
		}
	}
	s.info.Uses, s.info.Paths = append(s.info.Uses, uncalled.info.Uses...), append(s.info.Paths, uncalled.info.Paths...)
	s.info.Prefixes, s.assets = append(s.info.Prefixes, uncalled.info.Prefixes...), append(s.assets, uncalled.assets...)
}

// inspectCall notes a node if it names a function.
func (s *source) inspectCall(node parse.Node, args []parse.Node) error {
	id, ok := node.(*parse.IdentifierNode)
	if !ok {
		return nil
	}
	if s.funcs.callees[id.Ident] != nil {
		s.info.UserFuncs = s.info.UserFuncs || !s.funcs.pure[id.Ident]
		return nil
	}
	fn := functions[id.Ident]
	if fn == nil {
		return nil
	}
	if len(args) < fn.min || fn.max >= 0 && len(args) > fn.max {
		return errorAt(id, fmt.Errorf("wrong number of arguments: write %s", fn.usage))
	}
	s.info.Links = s.info.Links || fn.needs == needsLinks
	s.info.Request = s.info.Request || fn.needs == needsRequest
	s.info.Flashes = s.info.Flashes || fn.needs == needsFlashes
	s.info.Nonce = s.info.Nonce || fn.needs == needsNonce
	s.info.Clock = s.info.Clock || fn.needs == needsClock && len(args) == 1

	var err error
	switch {
	case fn.style != nil:
		err = s.inspectMessage(id, *fn.style, args)
	case id.Ident == "tag":
		err = inspectTag(args)
	case id.Ident == "shared":
		s.info.Shared, err = appendQuoted(s.info.Shared, args[0])
	case id.Ident == "messages":
		s.info.Prefixes, err = appendQuoted(s.info.Prefixes, args[0])
	case id.Ident == "url":
		s.inspectURL(id, args)
	case id.Ident == "asset":
		if path, ok := constantText(args[0]); ok {
			s.assets = append(s.assets, assetUse{path, id})
		}
	}
	if err != nil {
		return errorAt(id, fmt.Errorf("%w: write %s", err, fn.usage))
	}
	return nil
}

// appendQuoted appends an argument that has to be known before the view runs.
func appendQuoted(names []string, arg parse.Node) ([]string, error) {
	name, ok := arg.(*parse.StringNode)
	if !ok {
		return names, errors.New("the argument must be written in quotes")
	}
	return append(names, name.Text), nil
}

func (s *source) inspectURL(at parse.Node, args []parse.Node) {
	var use PathUse
	for _, arg := range args {
		text, constant := constantText(arg)
		if use.Partial = !constant; use.Partial {
			break
		}
		use.Path += text
	}
	if use.File, use.Line = position(at); use.Path != "" {
		s.info.Paths = append(s.info.Paths, use)
	}
}

func (s *source) inspectMessage(at parse.Node, w messageStyle, args []parse.Node) error {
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
		s.info.Uses = append(s.info.Uses, use)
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
func whySlow(trees map[string]*parse.Tree) (why string) {
	note := func(at parse.Node, text string) { why = cmp.Or(why, errorAt(at, errors.New(text)).Error()) }
	for _, name := range slices.Sorted(maps.Keys(trees)) {
		each(trees[name].Root, func(pipe *parse.PipeNode) {
			if callee(pipe.Cmds[0]) == "_eval_args_" {
				note(pipe, "html or urlquery is called with arguments; remove it, since views escape values by themselves")
			}
			each(pipe, func(inner *parse.PipeNode) {
				if inner != pipe && len(inner.Decl) > 0 {
					note(inner, "a variable is set inside parentheses; set it in an action of its own")
				}
			})
		})
	}
	return why
}
