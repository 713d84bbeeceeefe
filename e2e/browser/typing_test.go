package browser

import (
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// inOrder is the script that tells whether the pieces in an element are whole, and run from right to left.
func inOrder(selector string) string {
	return js(`((boxes) => boxes.length >= 3 && boxes.every((box, i) => !i || box.right <= boxes[i - 1].left + 1))(
		[...document.querySelector(%s).querySelectorAll('.token')].flatMap((token) => [...token.getClientRects()]))`, selector)
}

func (d *deployment) typing(b *tab) {
	const greeting = "<link>{name} العزيزة</link>"
	b.step("pieces stay whole in Arabic", func() {
		d.edit("ada", "en", "greeting", "<link>Dear {name}</link>")
		d.edit("ada", "ar", "greeting", greeting)
		b.edit("ar", "greeting")
		for _, place := range []string{".box", ".previews .text", ".panel .event .text", ".row .text[lang=ar]"} {
			b.until(inOrder(place))
		}
		name := eval[struct{ Right, Top float64 }](b, find(".box .token", "{name}")+".getBoundingClientRect().toJSON()")
		b.clickPoint(name.Right-3, name.Top+8)
		b.insert("يا ")
		b.boxSays("<link>يا {name} العزيزة</link>")
		b.press(kb.ArrowLeft + "!")
		b.boxSays("<link>يا {name}! العزيزة</link>")
		b.press(kb.Backspace + kb.Backspace)
		b.boxSays("<link>يا  العزيزة</link>")
		b.press("z", chromedp.ModifierCtrl)
		b.boxSays("<link>يا {name} العزيزة</link>")
		for direction, key := range map[string]string{"backward": "1", "forward": "2"} {
			eval[any](b, js(`getSelection().modify('move', %s, 'lineboundary')`, direction)) // Home and End, which a headless Firefox lacks
			b.press(key)
		}
		b.boxSays("1<link>يا {name} العزيزة</link>2")
		b.click("button.save", "")
		b.sees(".outcome", "Live on 2 of 2")
		d.shows("ar", "greeting", "1<link>يا {name} العزيزة</link>2")
	})
	b.step("every change can be undone", func() {
		b.edit("de", "card.origin")
		b.write("Aus {origin}")
		b.sees(".box .token", "{origin}")
		b.press(kb.Enter + "x")
		b.boxSays("Aus {origin}\nx")
		b.press(kb.Backspace + kb.Backspace)
		b.press("a", chromedp.ModifierCtrl)
		b.press("c", chromedp.ModifierCtrl)
		b.click("button.chip", "{origin}")
		b.boxSays("{origin}")
		b.press("v", chromedp.ModifierCtrl)
		b.boxSays("{origin}Aus {origin}")
		b.click("button.link", "Copy source")
		for _, text := range []string{"Grown in {origin}", "{origin}Aus {origin}", "{origin}"} {
			b.boxSays(text)
			b.press("z", chromedp.ModifierCtrl)
		}
		b.boxSays("Aus {origin}")
		b.press("y", chromedp.ModifierCtrl)
		b.boxSays("{origin}")
		b.click("button.discard", "")
		b.stateIs("clean")
	})
}

func (d *deployment) composing(b *tab) {
	b.step("an input method composes beside a piece", func() {
		b.edit("ja", "card.origin")
		b.write("{origin}")
		for _, text := range []string{"さ", "さん"} {
			b.do(command(input.ImeSetComposition, input.ImeSetCompositionParams{Text: text, SelectionStart: 1, SelectionEnd: 1}))
			b.boxSays("{origin}" + text)
		}
		b.insert("産")
		b.boxSays("{origin}産")
		b.press("z", chromedp.ModifierCtrl)
		b.boxSays("{origin}")
		b.click("button.discard", "")
	})
}

func (d *deployment) slips(b *tab) {
	const stock = "{count, plural, one {Została # puszka} few {Zostały # puszki} many {Zostało # puszek} other {Zostało # puszki}}"
	for _, c := range []struct{ name, locale, key, box, typed, saved string }{
		{"an apostrophe before a placeholder", "fr", "card.origin", ".box", "Originaire d'{origin}", "Originaire d''{origin}"},
		{"an emptied case", "pl", "card.stock", ".box[data-form='=0']", " ", stock},
		{"a stray brace", "pl", "card.stock", ".box[data-form=few]", "Zostały # puszki}", stock},
		{"an unclosed brace", "de", "card.stock", ".box[data-form=one]", "Noch {count Dose", ""},
		{"an apostrophe before the number", "de", "card.stock", ".box[data-form=other]", "Noch d'# Dosen", ""},
	} {
		b.step("the editor stops at "+c.name, func() {
			before := d.revision()
			b.edit(c.locale, c.key)
			b.fill(c.box, c.typed)
			b.press(kb.Enter, chromedp.ModifierCtrl, chromedp.ModifierShift)
			b.sees(".outcome", "Not saved")
			b.until(js(`document.querySelectorAll('.box[aria-invalid=true]').length === 1 && document.querySelector(%s).ariaInvalid === 'true'`, c.box))
			if d.revision() != before {
				b.t.Error("it was saved")
			}
			b.click("button.mend", "")
			b.click("button.save", "")
			b.stateIs("saved")
			if c.saved != "" {
				d.shows(c.locale, c.key, c.saved)
			}
		})
	}
}
