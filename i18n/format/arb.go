package format

import (
	"cmp"
	"strconv"
	"strings"
)

func readARB(f *file) ([]*part, error) {
	root, err := parseJSON(f.data)
	if err != nil {
		return nil, err
	}
	p := &part{format: ARB}
	return []*part{p}, p.readARB(root)
}

func (p *part) readARB(root *node) error {
	if root.kind != object && root.kind != null {
		return errorAt(int(root.line), "an ARB file must be one JSON object")
	}
	p.locale = canonical(root.child("@@locale").text)
	described := map[string]*node{}
	for i := range root.children {
		n := &root.children[i]
		if key, ok := strings.CutPrefix(n.key, "@"); ok {
			described[key] = n
		} else if n.isText() {
			p.add(n.key, n)
		} else if n.kind != null {
			return errorAt(int(n.line), "the message %q must be a string: ARB has no nested keys", n.key)
		}
	}
	for i := range p.records {
		r := &p.records[i]
		if n := described[r.key]; n != nil {
			r.details().source.Styles = arbStyles(n.child("placeholders"))
			r.setComment(n.child("description").text)
		}
	}
	return nil
}

// arbStyles restates the formats of Flutter's placeholders as ICU types and styles.
func arbStyles(placeholders *node) map[string]string {
	styles := map[string]string{}
	for i := range placeholders.children {
		n := &placeholders.children[i]
		name := strings.Clone(n.key) // not to hold on to the whole file
		switch format := n.child("format").text; {
		case format == "":
		case n.child("type").text != "DateTime":
			styles[name] = arbNumber(format, n.child("optionalParameters"))
		case n.child("isCustomDateFormat").text == "true":
			styles[name] = "date, " + format
		default:
			styles[name] = "date, ::" + strings.ReplaceAll(format, "+", "")
		}
	}
	return styles
}

func arbNumber(format string, parameters *node) string {
	currency := "currency"
	if code := parameters.child("name").text; code != "" {
		currency += "/" + code
	}
	skeleton := map[string]string{
		"compact":               "compact-short",
		"compactLong":           "compact-long",
		"compactCurrency":       "compact-short unit-width-iso-code " + currency,
		"compactSimpleCurrency": "compact-short " + currency,
		"currency":              "unit-width-iso-code " + currency,
		"simpleCurrency":        currency,
		"percentPattern":        "percent scale/100 precision-integer",
		"decimalPercentPattern": "percent scale/100",
	}[format]
	if symbol := parameters.child("symbol").text; symbol != "" {
		code := cmp.Or(parameters.child("name").text, map[string]string{"$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR"}[symbol], symbol)
		skeleton = strings.Replace(skeleton, "unit-width-iso-code "+currency, "unit-width-narrow currency/"+code, 1)
	}
	if digits, err := strconv.ParseUint(parameters.child("decimalDigits").text, 10, 4); err == nil {
		skeleton += " ." + strings.Repeat("0", int(digits))
	}
	if skeleton == "" {
		return "number"
	}
	return "number, ::" + strings.TrimSpace(skeleton)
}
