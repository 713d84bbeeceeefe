package browser

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestTheDemoFitsASmallPhoneWithLargeText(t *testing.T) {
	t.Parallel()
	s := newServer(t, "")
	b := newTab(t)
	b.do(chromedp.EmulateViewport(320, 640))
	// Without a Japanese font, the boxes that stand in for its characters are narrower than they are.
	const overflowing = `(() => {
		document.documentElement.style.fontSize = '125%';
		document.querySelector('main:lang(ja)')?.style.setProperty('letter-spacing', '.4em');
		document.querySelector('.languages').open = true;
		const outside = (box) => box.width > 0 && (box.left < -0.5 || box.right > 320.5);
		const found = [...document.querySelectorAll('body *:not(.scroll *)')].filter((e) => outside(e.getBoundingClientRect()));
		return found.map((e) => e.tagName).join() + (document.documentElement.scrollWidth > 320 ? ' and the page' : '');
	})()`
	for _, path := range []string{"/ja/", "/de/catalogue", "/pl/notes", "/ar/pricing"} {
		b.open("http://" + s.Addr() + path)
		if got := eval[string](b, overflowing); got != "" {
			t.Errorf("%s: these overflow: %s", path, got)
		}
	}
	b.press(kb.Escape)
	b.until(`!document.querySelector('.languages').open`)
}
