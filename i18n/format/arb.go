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
	p.locale, p.styles = canonical(root.child("@@locale").text), map[string]map[string]string{}
	for i := range root.children {
		n := &root.children[i]
		if key, ok := strings.CutPrefix(n.key, "@"); ok {
			p.styles[key] = arbStyles(n.child("placeholders"))
		} else if n.isText() {
			p.add(n.key, n)
		} else if n.kind != null {
			return errorAt(int(n.line), "the message %q must be a string: ARB has no nested keys", n.key)
		}
	}
	return nil
}

// arbStyles restates the formats of Flutter's placeholders as ICU types and styles.
func arbStyles(placeholders *node) map[string]string {
	styles := map[string]string{}
	for i := range placeholders.children {
		n := &placeholders.children[i]
		switch format := n.child("format").text; {
		case format == "":
		case n.child("type").text != "DateTime":
			styles[n.key] = arbNumber(format, n.child("optionalParameters"))
		case n.child("isCustomDateFormat").text == "true":
			styles[n.key] = "date, " + format
		default:
			styles[n.key] = "date, ::" + strings.ReplaceAll(format, "+", "")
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
