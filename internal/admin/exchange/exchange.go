package exchange

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/weir/weir/i18n"
	"github.com/weir/weir/i18n/format"
)

// A Type is a kind of file that can be exported.
type Type struct {
	Name      string // as [i18n.ExportOptions] takes it
	Extension string // with its dot
	MediaType string
}

var workbook = Type{"xlsx", ".xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"}

// TypeFor returns the type with that name, or the one for a file name's extension.
func TypeFor(nameOrPath string) (Type, error) {
	if extension(nameOrPath) == workbook.Name {
		return workbook, nil
	}
	codec, err := format.CodecFor(nameOrPath)
	if err != nil {
		return Type{}, fmt.Errorf("unknown file type %q: use xlsx, json, po, xliff or csv", nameOrPath)
	}
	return Type{string(codec), codec.Extension(), codec.MediaType()}, nil
}

func extension(nameOrPath string) string {
	return strings.ToLower(nameOrPath[strings.LastIndexByte(nameOrPath, '.')+1:])
}

// Export is [i18n.Editor.Export] with the format xlsx too.
func Export(ctx context.Context, editor *i18n.Editor, w io.Writer, options i18n.ExportOptions) error {
	if extension(options.Format) != workbook.Name {
		return editor.Export(ctx, w, options)
	}
	var table bytes.Buffer
	options.Format = string(format.CSV)
	if err := editor.Export(ctx, &table, options); err != nil {
		return err
	}
	return writeWorkbook(w, table.Bytes())
}

// Import is [i18n.Editor.Import] with the format xlsx too.
func Import(ctx context.Context, editor *i18n.Editor, r io.Reader, options i18n.ImportOptions) (i18n.ImportReport, error) {
	if options.Format == "" {
		options.Format = options.Name
	}
	var err error
	switch extension(options.Format) {
	case workbook.Name, "xlsm":
		options.Format = string(format.CSV)
		r, err = readWorkbook(r)
	case "xls", "ods", "numbers":
		err = fmt.Errorf("a .%s file cannot be read: save it as .xlsx", extension(options.Format))
	}
	if err != nil {
		return i18n.ImportReport{}, fmt.Errorf("%w: %w", i18n.ErrBadFile, err)
	}
	return editor.Import(ctx, r, options)
}
