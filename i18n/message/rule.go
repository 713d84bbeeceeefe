package message

import (
	"fmt"
	"strconv"
	"strings"
)

const (
	maxRuleLength = 1000
	maxForms      = 20
)

// Rule is a plural rule in gettext's notation: a C expression that gives a form's index for the number n.
type Rule struct {
	expression string
	eval       operand
	constants  []uint64
}

type operand func(n uint64) uint64

// ParseRule reads an expression such as "n != 1".
func ParseRule(expression string) (*Rule, error) {
	if len(expression) > maxRuleLength {
		return nil, fmt.Errorf("the plural rule is longer than %d bytes", maxRuleLength)
	}
	compact := strings.Join(strings.Fields(expression), "")
	r := ruleReader{rest: compact}
	eval := r.conditional()
	if r.failed || r.rest != "" {
		return nil, fmt.Errorf("the plural rule %q is not a valid expression", expression)
	}
	return &Rule{expression: compact, eval: eval, constants: r.constants}, nil
}

func (r *Rule) pick(n uint64) int { return int(min(r.eval(n), maxForms)) }

type ruleReader struct {
	rest      string
	failed    bool
	constants []uint64
}

// operators lists the binary operators from the loosest binding to the tightest.
var operators = [][]string{{"||"}, {"&&"}, {"==", "!="}, {"<=", ">=", "<", ">"}, {"+", "-"}, {"*", "/", "%"}}

func (r *ruleReader) take(token string) (ok bool) {
	r.rest, ok = strings.CutPrefix(r.rest, token)
	return ok
}

func (r *ruleReader) expect(token string) {
	r.failed = !r.take(token) || r.failed
}

func (r *ruleReader) conditional() operand {
	condition := r.binary(0)
	if !r.take("?") {
		return condition
	}
	then := r.conditional()
	r.expect(":")
	otherwise := r.conditional()
	return func(n uint64) uint64 {
		if condition(n) != 0 {
			return then(n)
		}
		return otherwise(n)
	}
}

func (r *ruleReader) binary(level int) operand {
	if level == len(operators) {
		return r.unary()
	}
	result := r.binary(level + 1)
	for op := r.operator(level); op != ""; op = r.operator(level) {
		left, right := result, r.binary(level+1)
		result = func(n uint64) uint64 { return apply(op, left(n), right(n)) }
	}
	return result
}

func (r *ruleReader) operator(level int) string {
	for _, op := range operators[level] {
		if r.take(op) {
			return op
		}
	}
	return ""
}

func (r *ruleReader) unary() operand {
	switch {
	case r.take("!"):
		inner := r.unary()
		return func(n uint64) uint64 { return bit(inner(n) == 0) }
	case r.take("("):
		inner := r.conditional()
		r.expect(")")
		return inner
	case r.take("n"):
		return func(n uint64) uint64 { return n }
	}
	rest := strings.TrimLeft(r.rest, "0123456789")
	value, err := strconv.ParseUint(r.rest[:len(r.rest)-len(rest)], 10, 32)
	r.rest, r.failed = rest, r.failed || err != nil
	r.constants = append(r.constants, value)
	return func(uint64) uint64 { return value }
}

// apply gives 0 for a division by zero.
func apply(op string, a, b uint64) uint64 {
	switch op {
	case "||":
		return bit(a != 0 || b != 0)
	case "&&":
		return bit(a != 0 && b != 0)
	case "==":
		return bit(a == b)
	case "!=":
		return bit(a != b)
	case "<=":
		return bit(a <= b)
	case ">=":
		return bit(a >= b)
	case "<":
		return bit(a < b)
	case ">":
		return bit(a > b)
	case "+":
		return a + b
	case "-":
		return a - b
	case "*":
		return a * b
	}
	switch {
	case b == 0:
		return 0
	case op == "/":
		return a / b
	}
	return a % b
}

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}
