package release

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"path"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// maxDataSize is the size of the largest data file.
	maxDataSize  = 32 << 20
	sharedFolder = dataFolder + "/shared"
)

// A dataFile is decoded JSON, with the hash of its text. Releases share it, so nothing may change it.
type dataFile struct {
	hash  uint64
	value any
}

// readData reads the data of the folder's pages, and the shared data.
func (r *Release) readData(previous *Release) error {
	r.Data, r.Shared, r.dataFiles = map[string]any{}, map[string]any{}, map[string]dataFile{}
	var errs []error
	read := func(name string) any {
		file, err := readDataFile(r.config.Files, name, previous.dataFiles[name])
		if err == nil {
			r.dataFiles[name] = file
		} else if !errors.Is(err, fs.ErrNotExist) {
			errs = append(errs, err)
		}
		return file.value
	}
	if r.Views != nil {
		for name, v := range r.folderPages() {
			r.Data[v.Name()] = read(dataFolder + "/" + name + ".json")
		}
	}
	shared, _ := fs.Glob(r.config.Files, sharedFolder+"/[^.]*.json")
	for _, name := range shared {
		r.Shared[strings.TrimSuffix(path.Base(name), ".json")] = read(name)
	}
	return errors.Join(errs...)
}

// ReadData decodes a data file. Whole numbers become int, so that views can compare them with
// literals and print them in full; other numbers become float64. Errors name the file and line.
func ReadData(files fs.FS, name string) (any, error) {
	file, err := readDataFile(files, name, dataFile{})
	return file.value, err
}

func readDataFile(files fs.FS, name string, previous dataFile) (dataFile, error) {
	file, err := files.Open(name)
	if err != nil {
		return dataFile{}, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxDataSize+1))
	if err != nil {
		return dataFile{}, fmt.Errorf("%s: %w", name, err)
	}
	if len(text) > maxDataSize {
		return dataFile{}, fmt.Errorf("%s: larger than %d MiB", name, maxDataSize>>20)
	}
	hash := xxh3.Hash(text)
	if hash == previous.hash {
		return previous, nil
	}
	if text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text); err != nil {
		return dataFile{}, fmt.Errorf("%s: %w", name, err)
	}
	value, err := decodeData(name, text)
	return dataFile{hash, value}, err
}

func decodeData(name string, text []byte) (any, error) {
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
