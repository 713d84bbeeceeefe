package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/language"

	"github.com/weir/weir/i18n"
)

// maxLine is the longest request that translate reads, in bytes.
const maxLine = 1 << 20

type translateCmd struct {
	Dir           string `arg:"" name:"locales-dir" help:"The folder of catalog files."`
	Format        string `env:"WEIR_FORMAT" placeholder:"F" help:"icu, i18next, go-i18n, rails, gettext, xliff or arb. Default: by extension, with JSON read as ICU."`
	DefaultLocale string `env:"WEIR_DEFAULT_LOCALE" placeholder:"en" help:"The locale that the others fall back to."`
}

func (*translateCmd) Help() string {
	return `Reads lines of {"locale", "key", "args", "context"} and answers each with {"text"} or {"error"}:

  echo '{"locale":"pl","key":"card.stock","args":{"count":22}}' | weir translate locales`
}

type translateRequest struct {
	Locale, Context, Key string
	Args                 map[string]any
}

func (c *translateCmd) Run(ctx context.Context, con *console) error {
	if _, err := os.ReadDir(c.Dir); err != nil {
		return err
	}
	catalog, err := i18n.New(i18n.Config{Files: os.DirFS(c.Dir), Format: c.Format, Default: c.DefaultLocale, Logger: con.logger(slog.LevelWarn)})
	if err != nil {
		return err
	}
	defer catalog.Close()
	in := con.input(ctx)
	defer in.Close()
	return translateLines(catalog, in, con.out)
}

// translateLines answers each line that is not blank, and flushes before it waits for more, so
// that another program can hold a conversation with it.
func translateLines(catalog *i18n.Catalog, r io.Reader, w io.Writer) error {
	in, out := bufio.NewReaderSize(unicode.UTF8BOM.NewDecoder().Reader(r), maxLine), bufio.NewWriter(w)
	answers := json.NewEncoder(out)
	answers.SetEscapeHTML(false)
	for {
		line, err := in.ReadSlice('\n')
		var answer map[string]string
		for errors.Is(err, bufio.ErrBufferFull) {
			answer = map[string]string{"error": fmt.Sprintf("the line is longer than %d bytes", maxLine)}
			_, err = in.ReadSlice('\n')
		}
		if answer == nil && len(bytes.TrimSpace(line)) > 0 {
			answer = translateLine(catalog, line)
		}
		if answer != nil {
			if err := answers.Encode(answer); err != nil {
				return err
			}
		}
		if errors.Is(err, io.EOF) {
			return out.Flush()
		}
		if ahead, _ := in.Peek(in.Buffered()); !bytes.Contains(ahead, []byte("\n")) {
			err = cmp.Or(err, out.Flush())
		}
		if err != nil {
			return err
		}
	}
}

func translateLine(catalog *i18n.Catalog, line []byte) map[string]string {
	var text string
	request, err := parseRequest(line)
	if err == nil {
		text, err = catalog.Table(request.Locale).Format(request.Context, request.Key, request.Args)
	}
	if err != nil {
		return map[string]string{"error": err.Error()}
	}
	return map[string]string{"text": text}
}

func parseRequest(line []byte) (request translateRequest, err error) {
	decoder := json.NewDecoder(bytes.NewReader(line))
	decoder.UseNumber() // a float64 would round large integers and long decimals
	if err := decoder.Decode(&request); err != nil {
		return request, fmt.Errorf("the line is not a request: %w", err)
	}
	if len(bytes.TrimSpace(line[decoder.InputOffset():])) > 0 {
		return request, errors.New("the line has text after its request")
	}
	if request.Key == "" {
		return request, errors.New(`"key" is missing`)
	}
	// A well-formed tag that no catalog has falls back, like a visitor's.
	if _, err := language.Parse(request.Locale); request.Locale != "" && err != nil && !errors.As(err, new(language.ValueError)) {
		return request, fmt.Errorf("locale %q: %w", request.Locale, err)
	}
	return request, nil
}
