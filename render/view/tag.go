package view

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/weir/weir/i18n/message"
	"github.com/weir/weir/render/view/internal/escape"
)

var (
	voidElements = strings.Fields("area br col hr img input link meta source track wbr")
	// refusedElements load code, or have a browser read the message inside them as something other than text.
	refusedElements = strings.Fields("base embed object script style textarea title iframe noembed noframes noscript plaintext xmp")

	markupName = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9]*([-:][a-zA-Z0-9]+)*$`)
)

// A tag is an element that a view supplies to a message.
type tag struct{ open, close string }

var tagType = reflect.TypeFor[tag]()

// String keeps a tag out of the page if it is used as a value.
func (tag) String() string { return "" }

func endTag(element string) string {
	if slices.Contains(voidElements, strings.ToLower(element)) {
		return ""
	}
	return "</" + element + ">"
}

// bareTag returns the element that stands for a message's tag where the view supplies none.
func bareTag(name string) (tag, bool) {
	name = strings.ToLower(name)
	if !message.BareTag(name) {
		return tag{}, false
	}
	return tag{"<" + name + ">", endTag(name)}, true
}

// checkTag checks the names in a call of tag. They are constants, so Load can.
func checkTag(element string, attributes []string) error {
	for _, name := range append([]string{element}, attributes...) {
		if !markupName.MatchString(name) {
			return fmt.Errorf("%q is not the name of an element or attribute", name)
		}
	}
	if slices.Contains(refusedElements, strings.ToLower(element)) {
		return fmt.Errorf("a message cannot go inside <%s>", element)
	}
	for _, attribute := range attributes {
		if _, err := chainOf(element, attribute); err != nil {
			return err
		}
	}
	return nil
}

var attributeChains sync.Map // of *escape.Chain, by element and attribute

func chainOf(element, attribute string) (*escape.Chain, error) {
	key := [2]string{element, attribute}
	if chain, ok := attributeChains.Load(key); ok {
		return chain.(*escape.Chain), nil
	}
	chain, err := escape.ForAttribute(element, attribute)
	if err == nil {
		attributeChains.Store(key, chain)
	}
	return chain, err
}

func makeTag(_ *env, args []reflect.Value) (any, error) {
	element := textOf(args[0])
	open := append([]byte("<"), element...)
	for i := 1; i < len(args); i += 2 {
		attribute := textOf(args[i])
		chain, err := chainOf(element, attribute)
		if err == nil {
			open, err = chain.AppendValue(append(append(append(open, ' '), attribute...), `="`...), args[i+1])
		}
		if err != nil {
			return nil, err
		}
		open = append(open, '"')
	}
	return tag{string(open) + ">", endTag(element)}, nil
}
