package docs_test

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"maps"
	"os/exec"
	"strings"
	"testing"
)

// released is the commit whose documented programs must keep compiling.
const released = "270235c"

func TestReleasedCodeCompilesUnchanged(t *testing.T) {
	archive, err := exec.Command("git", "-C", "..", "archive", "--format=zip", released, "README.md", "docs", "examples").Output()
	if err != nil {
		t.Skipf("this checkout lacks the history back to %s: %v", released, err)
	}
	tree, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		t.Fatal(err)
	}
	pages, files := map[string]string{}, map[string]string{}
	for _, file := range tree.File {
		text, _ := fs.ReadFile(tree, file.Name) // a folder has none
		if strings.HasSuffix(file.Name, ".md") {
			pages[file.Name] = string(text)
		} else if strings.HasSuffix(file.Name, ".go") && !strings.HasSuffix(file.Name, "_test.go") {
			files[file.Name] = string(text)
		}
	}
	maps.Copy(files, goBlocks(pages))
	typeCheck(t, files)
}
