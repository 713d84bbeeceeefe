package message_test

import (
	"strings"
	"testing"

	"github.com/weir/weir/i18n/message"
)

// outline shows a tag as name[content], and anything else as its text.
func outline(nodes []message.Node) (text string) {
	for _, n := range nodes {
		switch n.Kind {
		case message.Tag:
			text += n.Text + "[" + outline(n.Children()) + "]"
		case message.Choice:
			text += "(" + outline(n.Cases()[0].Nodes) + ")"
		case message.Insert:
			text += "$" + n.Text
		default:
			text += n.Text
		}
	}
	return text
}

func TestTags(t *testing.T) {
	for text, want := range map[string]string{
		"d'<a>aide</a>":                           "d'a[aide]",
		"<0>a <1>{x}</1></0>":                     "0[a 1[$x]]",
		"a<br>b<icon />c":                         "abr[]bicon[]c",
		`<a href="{url}" title="a>b">x</a>`:       "a[x]",
		"<b>{n, plural, other {<i>#</i>}}</b>":    "b[(i[$n])]",
		"1 < 2 > 0, <3 <b>you</b>":                "1 < 2 > 0, <3 b[you]",
		"<b>open <i>x</b> </i>":                   "b[open <i>x] </i>",
		"<script>":                                "<script>",
		"write to <ada@example.com> or <{email}>": "write to <ada@example.com> or <$email>",
	} {
		if got := outline(parse(t, message.ICU, text, "en").Nodes()); got != want {
			t.Errorf("%s = %s, want %s", text, got, want)
		}
	}
}

func TestMapTextAndWrapKeepArgumentsAndTags(t *testing.T) {
	m := parse(t, message.ICU, `see <a id="x">{n, plural, other {# files}}</a>`, "en")
	if got, want := render(t, m.MapText(strings.ToUpper).Wrap("[", "]"), "n", 2), `[SEE <a id="x">2 FILES</a>]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := render(t, m, "n", 2); got != `see <a id="x">2 files</a>` {
		t.Errorf("the original changed to %s", got)
	}
	if got, ok := message.Literal("{a}", "en").Wrap("<", ">").Constant(); got != "<{a}>" || !ok {
		t.Errorf("got %s, %v", got, ok)
	}
}
