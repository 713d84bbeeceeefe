package escape_test

import (
	"fmt"

	"github.com/weir/weir/render/view/internal/escape"
)

func Example() {
	link, _ := escape.ForAttribute("a", "href")
	fmt.Println(string(escape.For(escape.HTML).Append(nil, "<b>")))
	fmt.Println(string(link.Append(nil, "javascript:alert(1)")))
	// Output:
	// &lt;b&gt;
	// #ZgotmplZ
}
