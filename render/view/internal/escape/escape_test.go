package escape

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

// everyChain is each escaper of a context, alone and inside each kind of attribute.
func everyChain() (all [][]string) {
	for _, context := range [][]string{
		{}, {HTML}, {rcdata}, {urlFilter}, {urlFilter, urlNormalizer}, {urlNormalizer}, {URLQuery}, {urlFilter, cssString}, {cssString}, {cssValue}, {srcset},
		{jsValue}, {jsString}, {jsTemplate}, {jsRegexp}, {prefix + "htmlnamefilter"}, {prefix + "commentescaper"},
	} {
		all = append(all, context, append(context[:len(context):len(context)], Attr), append(context[:len(context):len(context)], unquoted))
	}
	return all
}

func checkText(t *testing.T, text string) {
	for _, escapers := range everyChain() {
		c := For(escapers...)
		want := "<" + c.askBasic(text)
		if got := string(c.Append([]byte("<"), text)); got != want {
			t.Fatalf("%v: Append(%q) = %q, want %q", escapers, text, got, want)
		}
		if got := string(c.Append(append(make([]byte, 0, 2*len(text)), '<'), text)); got != want {
			t.Fatalf("%v: with room, Append(%q) = %q, want %q", escapers, text, got, want)
		}
		if got := string(c.Rewrite([]byte("<"+text), 1)); got != want {
			t.Fatalf("%v: Rewrite(%q) = %q, want %q", escapers, text, got, want)
		}
	}
}

func TestTextMatchesTheRealEscapers(t *testing.T) {
	pieces := []string{
		"a", "f", "0", " ", ":", "/", "%", "%4", "-", ",", "http", "HTTPS", "data", "expression", "moz-binding", "long enough for a whole word",
		"é", "\u2028", "\u2029", "\ufdd0", "\ufff0", "\ufffd", "\U0001f600", "\xe2\x80",
	}
	r := rand.New(rand.NewPCG(1, 2))
	for range 600 {
		text := ""
		for range r.IntN(5) {
			if r.IntN(3) == 0 {
				text += string([]byte{byte(r.IntN(256) >> r.IntN(2))})
			} else {
				text += pieces[r.IntN(len(pieces))]
			}
		}
		checkText(t, text)
	}
}

func TestEscapesAtTheEdgeOfAPiece(t *testing.T) {
	for _, b := range []string{"<", "'", " ", "\x00", "é", "\u2028", "%41"} {
		checkText(t, strings.Repeat(b, piece+1))
		for before := piece - 3; before <= piece; before++ {
			checkText(t, "&"+strings.Repeat("a", before)+b+strings.Repeat("z", 3*piece+before)+b)
		}
	}
}

func TestIntegersAreWrittenAsStrconvDoes(t *testing.T) {
	for i := range int64(10001) { // every value of each half
		for _, n := range []int64{i, -i, i * 1e4, i*1e4 + 9999 - i} {
			if got := string(appendInt([]byte("<"), n)); got != "<"+strconv.FormatInt(n, 10) {
				t.Fatalf("got %s for %d", got, n)
			}
		}
	}
}

func FuzzTextMatchesTheRealEscapers(f *testing.F) {
	f.Add("https://example.com/a b?c=%41&d=<é>")
	f.Fuzz(checkText)
}
