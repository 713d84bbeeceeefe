package pagedata

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"strconv"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxSize is the size of the largest file that Read takes.
const maxSize = 32 << 20

// Read decodes the named file. Whole numbers become int, so that views can compare them with
// literals and print them in full; other numbers become float64. Errors name the file and line.
func Read(fsys fs.FS, name string) (any, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxSize+1))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if len(text) > maxSize {
		return nil, fmt.Errorf("%s: larger than %d MiB", name, maxSize>>20)
	}
	if _, valid, err := transform.Bytes(encoding.UTF8Validator, text); err != nil {
		return nil, fmt.Errorf("%s:%d: not UTF-8", name, line(text, valid))
	}
	var syntax *json.SyntaxError
	if err := json.Unmarshal(text, new(json.RawMessage)); errors.As(err, &syntax) {
		return nil, fmt.Errorf("%s:%d: %w", name, line(text, int(syntax.Offset)), err)
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var data any
	if err := decoder.Decode(&data); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return withGoNumbers(data), nil
}

func line(text []byte, offset int) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }

func withGoNumbers(data any) any {
	switch data := data.(type) {
	case map[string]any:
		for key, item := range data {
			data[key] = withGoNumbers(item)
		}
	case []any:
		for i, item := range data {
			data[i] = withGoNumbers(item)
		}
	case json.Number:
		return goNumber(data)
	}
	return data
}

// goNumber leaves a number as written if neither int nor float64 can hold it.
func goNumber(n json.Number) any {
	if whole, err := strconv.Atoi(n.String()); err == nil {
		return whole
	}
	f, err := n.Float64()
	switch {
	case err != nil || !strings.ContainsAny(n.String(), ".eE"):
		return n
	case f == float64(int(f)) && math.Abs(f) < 1<<53:
		return int(f)
	}
	return f
}
