// Package docs_test holds the manual to the code.
package docs_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/weir/weir/app"
)

// pages returns the text of each Markdown page by its path.
func pages(t *testing.T) map[string]string {
	texts := map[string]string{}
	for _, pattern := range []string{"*.md", "../*.md", "../examples/*.md"} {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			texts[path] = string(text)
		}
	}
	return texts
}

func TestGoCodeCompiles(t *testing.T) {
	texts := pages(t)
	delete(texts, "tutorial.md") // its files make one program, which a test of cmd/weir builds and runs
	compile(t, goBlocks(texts))
}

// goBlocks returns each block of Go code in the pages as the file of a package of its own.
func goBlocks(pages map[string]string) map[string]string {
	block, files := regexp.MustCompile("(?ms)^```go\n(.*?)^```"), map[string]string{}
	for path, text := range pages {
		for i, match := range block.FindAllStringSubmatch(text, -1) {
			files[fmt.Sprintf("%s-%d/main.go", strings.TrimSuffix(filepath.Base(path), ".md"), i+1)] = match[1]
		}
	}
	return files
}

// compile compiles files, by their paths, as if they lay in this folder.
func compile(t *testing.T, files map[string]string) {
	temp, overlay := t.TempDir(), map[string]string{}
	args := []string{"list", "-export", "-overlay", filepath.Join(temp, "overlay.json")}
	for path, text := range files {
		virtual, _ := filepath.Abs(path)
		overlay[virtual] = filepath.Join(temp, fmt.Sprint(len(overlay)))
		if err := os.WriteFile(overlay[virtual], []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if filepath.Ext(path) == ".go" {
			args = append(args, "./"+filepath.Dir(path))
		}
	}
	encoded, _ := json.Marshal(map[string]map[string]string{"Replace": overlay})
	if err := os.WriteFile(args[3], encoded, 0o600); err != nil || len(overlay) == 0 {
		t.Fatalf("%d files, error %v", len(overlay), err)
	}
	if out, err := exec.Command("go", args...).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	link, code := regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`), regexp.MustCompile("(?s)```.*?```|`[^`]*`")
	for path, text := range pages(t) {
		for _, match := range link.FindAllStringSubmatch(code.ReplaceAllString(text, ""), -1) {
			target, anchor := filepath.Join(filepath.Dir(path), cmp.Or(match[1], filepath.Base(path))), match[2]
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", path, err)
			} else if anchor != "" && !slices.Contains(anchors(t, target), anchor) {
				t.Errorf("%s: %s has no heading #%s", path, target, anchor)
			}
		}
	}
}

// anchors returns the names that GitHub gives to a page's headings.
func anchors(t *testing.T, path string) (names []string) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	heading, punctuation := regexp.MustCompile(`(?m)^#+ (.*)`), regexp.MustCompile(`[^-\w ]`)
	for _, match := range heading.FindAllStringSubmatch(string(text), -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return names
}

func TestConfigurationListsEverySetting(t *testing.T) {
	var want strings.Builder
	want.WriteString("| Setting | Default | Meaning |\n|---|---|---|\n")
	for _, s := range app.Settings() {
		fallback := ""
		if s.Default != "" {
			fallback = "`" + s.Default + "`"
		}
		fmt.Fprintf(&want, "| `%s` | %s | %s |\n", s.Name, fallback, s.Help)
	}
	if !strings.Contains(pages(t)["configuration.md"], want.String()+"\n") {
		t.Errorf("configuration.md must hold this table:\n%s", &want)
	}
}
