package cldr

import (
	"strconv"
	"strings"
)

// The operands of plural rules, as in Unicode Technical standardNotation 35, part 3.
const (
	opN = iota // the whole part, of a number that must have no fraction to equal anything
	opI        // the whole part
	opV        // how many fraction digits are visible
	opF        // those digits
	opT        // those digits without trailing zeros
	opE        // the compact exponent, which is zero for a number written out
)

const operandLetters = "nivfte"

type operands [len(operandLetters)]uint64

// rule holds if all the relations of any one alternative do.
type rule struct {
	form         Form
	alternatives [][]relation
}

type relation struct {
	operand int
	modulus uint64
	equal   bool
	ranges  [][2]uint64
}

func (r *rule) holds(o *operands) bool {
next:
	for _, relations := range r.alternatives {
		for i := range relations {
			if relations[i].within(o) != relations[i].equal {
				continue next
			}
		}
		return true
	}
	return false
}

func (r *relation) within(o *operands) bool {
	if r.operand == opN && o[opT] != 0 {
		return false
	}
	v := o[r.operand]
	if r.modulus != 0 {
		v %= r.modulus
	}
	for _, span := range r.ranges {
		if span[0] <= v && v <= span[1] {
			return true
		}
	}
	return false
}

// parseRule reads text such as "v = 0 and i % 10 = 2..4 or n != 1,5 @integer 2~4".
func parseRule(form Form, text string) rule {
	r := rule{form: form}
	condition, _, _ := strings.Cut(text, "@")
	for alternative := range strings.SplitSeq(condition, " or ") {
		var relations []relation
		for part := range strings.SplitSeq(alternative, " and ") {
			relations = append(relations, parseRelation(strings.Fields(part)))
		}
		r.alternatives = append(r.alternatives, relations)
	}
	return r
}

func parseRelation(words []string) relation {
	number := func(s string) uint64 { return must(strconv.ParseUint(s, 10, 64)) }
	r := relation{operand: strings.Index(operandLetters, words[0]), equal: words[len(words)-2] == "="}
	if words[1] == "%" {
		r.modulus = number(words[2])
	}
	for span := range strings.SplitSeq(words[len(words)-1], ",") {
		ends := strings.Split(span, "..")
		r.ranges = append(r.ranges, [2]uint64{number(ends[0]), number(ends[len(ends)-1])})
	}
	return r
}

// parseSamples picks a few of the numbers that follow a rule: whole ones, or decimals if it has no others.
func parseSamples(text string) []Number {
	const wanted = 4
	var numbers []Number
	for word := range strings.FieldsSeq(strings.Split(text, "@")[1]) {
		for end := range strings.SplitSeq(strings.TrimSuffix(word, ","), "~") {
			if n, ok := ParseNumber(end); ok && len(numbers) < wanted {
				numbers = append(numbers, n)
			}
		}
	}
	return numbers
}
