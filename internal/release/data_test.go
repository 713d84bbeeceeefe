package release

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"
)

func read(text string) (any, error) {
	return ReadData(fstest.MapFS{"a.json": {Data: []byte(text)}}, "a.json")
}

func TestNumbersKeepTheirValue(t *testing.T) {
	got, err := read("\ufeff{\r\n\"n\": [1000000, 2000000.0, 2.5, 123456789012345678901234567890]}")
	want := map[string]any{"n": []any{1000000, 2000000, 2.5, json.Number("123456789012345678901234567890")}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, %v", got, err)
	}
}

func TestErrorsNameFileAndLine(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"a\": 1,\n}":                  "a.json:3: invalid character",
		"{}\n{}":                           "a.json:2: invalid character",
		"{\n\"a\": \"caf\xe9\"}":           "a.json:2: not UTF-8",
		"":                                 "a.json:1: unexpected end",
		strings.Repeat("[", 20_000):        "exceeded max depth",
		strings.Repeat(" ", maxDataSize+1): "larger than 32 MiB",
	} {
		if _, err := read(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %q", text, err, want)
		}
	}
}
