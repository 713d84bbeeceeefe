package main

import (
	"strings"
	"testing"
)

type result struct {
	code     int
	out, err string
}

// weir runs a command line to its end.
func weir(t *testing.T, stdin string, args ...string) result {
	t.Helper()
	var out, errs strings.Builder
	code := run(t.Context(), &console{strings.NewReader(stdin), &out, &errs}, args)
	return result{code, out.String(), errs.String()}
}

// want checks the exit code, and that the output holds each of the texts.
func (r result) want(t *testing.T, code int, texts ...string) result {
	t.Helper()
	if r.code != code {
		t.Fatalf("exit code %d, want %d\n%s%s", r.code, code, r.out, r.err)
	}
	for _, text := range texts {
		if !strings.Contains(r.out+r.err, text) {
			t.Errorf("the output lacks %q:\n%s%s", text, r.out, r.err)
		}
	}
	return r
}

func TestUsage(t *testing.T) {
	weir(t, "").want(t, 0, "Usage: weir", "version")
	weir(t, "", "version").want(t, 0, "weir ", "go1.")
	weir(t, "", "verison").want(t, exitUsage, `did you mean "version"`)
}
