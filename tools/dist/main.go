// Command dist writes the release archives and their checksums to dist/. Run it from the repository's root.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const folder = "dist"

type target struct{ os, arch string }

var targets = []target{
	{"linux", "amd64"}, {"linux", "arm64"}, {"darwin", "amd64"}, {"darwin", "arm64"}, {"windows", "amd64"}, {"windows", "arm64"},
}

func main() {
	if err := release(); err != nil {
		log.Fatal(err)
	}
}

func release() error {
	described, _ := exec.Command("git", "describe", "--tags", "--always", "--dirty").Output()
	version := cmp.Or(os.Getenv("VERSION"), strings.TrimSpace(string(described)), "dev")
	if err := errors.Join(os.RemoveAll(folder), os.Mkdir(folder, 0o755)); err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, t := range targets {
		name, archive, err := t.pack(version)
		if err == nil {
			err = os.WriteFile(filepath.Join(folder, name), archive, 0o644)
		}
		if err != nil {
			return fmt.Errorf("%s/%s: %w", t.os, t.arch, err)
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Println(filepath.Join(folder, name))
	}
	return os.WriteFile(filepath.Join(folder, "SHA256SUMS"), sums.Bytes(), 0o644)
}

func (t target) goCommand(args ...string) ([]byte, error) {
	cmd := exec.Command("go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+t.os, "GOARCH="+t.arch), os.Stderr
	return cmd.Output()
}

// pack builds the binary and returns the archive of it and its documents.
func (t target) pack(version string) (name string, archive []byte, err error) {
	stage, err := os.MkdirTemp("", "weir-dist")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(stage)
	if _, err := t.goCommand("build", "-trimpath", "-ldflags", "-s -w -X main.version="+version, "-o", stage, "./cmd/weir"); err != nil {
		return "", nil, err
	}
	documents := map[string]func() ([]byte, error){"THIRD-PARTY-NOTICES": t.notices}
	for _, file := range []string{"LICENSE", "README.md", "CHANGELOG.md"} {
		documents[file] = func() ([]byte, error) { return os.ReadFile(file) }
	}
	for file, read := range documents {
		text, err := read()
		if err := errors.Join(err, os.WriteFile(filepath.Join(stage, file), text, 0o644)); err != nil {
			return "", nil, err
		}
	}
	name = fmt.Sprintf("weir_%s_%s_%s", version, t.os, t.arch)
	if t.os == "windows" {
		archive, err = zipOf(os.DirFS(stage))
		return name + ".zip", archive, err
	}
	archive, err = tarOf(os.DirFS(stage))
	return name + ".tar.gz", archive, err
}

func zipOf(files fs.FS) ([]byte, error) {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	err := errors.Join(w.AddFS(files), w.Close())
	return out.Bytes(), err
}

func tarOf(files fs.FS) ([]byte, error) {
	var out bytes.Buffer
	zipped := gzip.NewWriter(&out)
	w := tar.NewWriter(zipped)
	err := errors.Join(w.AddFS(files), w.Close(), zipped.Close())
	return out.Bytes(), err
}
