package port

import (
	"bytes"
	_ "embed"
	"fmt"
	"io/fs"
	"reflect"
	"strings"

	"github.com/a-h/templ/generator"
	templparser "github.com/a-h/templ/parser/v2"
	"github.com/weir/weir/benchmarks/pages/workload"
	"github.com/weir/weir/internal/web/encoded"
	"github.com/weir/weir/internal/web/static"
	qtparser "github.com/valyala/quicktemplate/parser"
)

const imports = `import (
	"net/url"
	"github.com/weir/weir/benchmarks/pages/workload"
	"github.com/weir/weir/examples/demo"
)
`

const importsUsed = "var _, _, _ = url.QueryEscape, workload.All, demo.Files\n"

//go:embed shop.qtpl
var shopTemplate string

// Assets returns what the view function asset gives for a workload.
func Assets(w *workload.Workload) func(name string) string {
	files, _ := fs.Sub(w.Files, "static")
	folder, err := static.Load(static.Config{Files: files, Compressor: encoded.NewCompressor()})
	if err != nil {
		panic(err)
	}
	return func(name string) string {
		url, _ := folder.URL(name)
		return url
	}
}

// Generate returns, by file name, the Go code that quicktemplate's and templ's own compilers make
// of the workloads, and a file that enters it in the server's tables.
func Generate(workloads []*workload.Workload) (map[string][]byte, error) {
	quick := "{% " + imports + " %}\n{% code " + importsUsed + " %}\n"
	components := "package main\n\n" + imports + "\n" + importsUsed
	var index strings.Builder
	for _, w := range workloads {
		steps, dot := flatten(w, Assets(w)), typeName(reflect.TypeOf(w.Data))
		quick += fmt.Sprintf("{%% func quick%s(p *page, dot %s) %%}%s{%% endfunc %%}\n", w.Name, dot, quicktemplate(steps))
		components += fmt.Sprintf("\ntempl templ%s(p *page, dot %s) {\n%s\n}\n", w.Name, dot, templ(steps))
		fmt.Fprintf(&index, "register(%q, writequick%[1]s, templ%[1]s)\n", w.Name)
	}

	quick += shopTemplate
	index.WriteString("writeProduct = writeshopProduct\n")

	var quickCode, templCode bytes.Buffer
	if err := qtparser.ParseNoLineComments(&quickCode, strings.NewReader(quick), "pages.qtpl", "main"); err != nil {
		return nil, fmt.Errorf("quicktemplate: %w", err)
	}
	parsed, err := templparser.ParseString(components)
	if err == nil {
		_, err = generator.Generate(parsed, &templCode)
	}
	if err != nil {
		return nil, fmt.Errorf("templ: %w", err)
	}
	return map[string][]byte{
		"ported_quick.go": quickCode.Bytes(),
		"ported_templ.go": templCode.Bytes(),
		"ported.go":       []byte("package main\n\nfunc init() {\n" + index.String() + "}\n"),
	}, nil
}
