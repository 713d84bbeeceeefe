package main

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/weir/weir/internal/testenv"
)

func testLocales(t *testing.T) string {
	return writeFiles(t, t.TempDir(), map[string]string{
		"en.json": `{"hi": "Hi, {name} & <b>co</b>", "n": "{n}", "only": "English", "cups": "{n, plural, one {# cup} other {# cups}}"}`,
		"ar.json": `{"hi": "مرحبًا {name}"}`,
	})
}

func TestTranslateAnswersEveryLine(t *testing.T) {
	cases := [][2]string{
		{"\ufeff" + `{"locale":"en","key":"hi","args":{"name":"Zoë"}}`, `{"text":"Hi, Zoë & <b>co</b>"}`},
		{`{"locale":"ar","key":"hi","args":{"name":"Ann"}}`, `{"text":"مرحبًا Ann"}`},
		{`{"locale":"ar","key":"only","args":null}` + "\r", `{"text":"English"}`},
		{`{"locale":"qq","key":"only"}`, `{"text":"English"}`},
		{`{"locale":"en","key":"n","args":{"n":9007199254740993}}`, `{"text":"9007199254740993"}`},
		{`{"locale":"en","key":"n","args":{"n":0.1234567890123456789}}`, `{"text":"0.1234567890123456789"}`},
		{`{"locale":"en","key":"cups","args":{"n":9007199254740993}}`, `{"text":"9,007,199,254,740,993 cups"}`},
		{`{"locale":"en","key":"nope"}`, `{"error":"i18n: unknown key`},
		{`{"locale":"en","key":"hi"}`, `{"error":`},
		{`{"locale":"en"}`, `{"error":"\"key\" is missing"}`},
		{`{"locale":"not a tag","key":"only"}`, `{"error":"locale`},
		{`{"key":"only"} and more`, `{"error":"the line has text after`},
		{`{"key":`, `{"error":"the line is not a request`},
		{strings.Repeat("x", 3*maxLine), `{"error":"the line is longer than`},
		{`{"locale":"en","key":"only"}`, `{"text":"English"}`},
	}
	var lines []string
	for _, c := range cases {
		lines = append(lines, c[0])
	}
	answers := strings.Split(weir(t, strings.Join(lines, "\n"), "translate", testLocales(t)).want(t, 0).out, "\n")
	if len(answers) != len(cases)+1 {
		t.Fatalf("answers: %q", answers)
	}
	for i, c := range cases {
		if !strings.HasPrefix(answers[i], c[1]) {
			t.Errorf("%.80s gives %s, want %s", c[0], answers[i], c[1])
		}
	}
}

func TestTranslateAnswersBeforeItsInputEnds(t *testing.T) {
	in, ask := io.Pipe()
	hear, out := io.Pipe()
	dir, done := testLocales(t), make(chan int)
	go func() { done <- run(t.Context(), &console{in, out, io.Discard}, []string{"translate", dir}) }()
	for range 2 {
		_, _ = io.WriteString(ask, `{"key":"only"}`+"\n")
		if answer, _ := bufio.NewReader(hear).ReadString('\n'); answer != `{"text":"English"}`+"\n" {
			t.Fatalf("answer %q", answer)
		}
	}
	ask.Close()
	if code := <-done; code != 0 {
		t.Errorf("exit code %d", code)
	}
}

func TestASignalEndsTheWaitForInput(t *testing.T) {
	in, ask := io.Pipe()
	defer ask.Close()
	ctx, interrupt := context.WithCancel(t.Context())
	dir, done := testLocales(t), make(chan int)
	go func() { done <- run(ctx, &console{in, io.Discard, io.Discard}, []string{"translate", dir}) }()
	_, _ = io.WriteString(ask, "\n")
	interrupt()
	if code := <-done; code != exitFailed {
		t.Errorf("exit code %d", code)
	}
}

func TestTranslateRefusesBadCatalogs(t *testing.T) {
	weir(t, "", "translate", filepath.Join(t.TempDir(), "none")).want(t, exitFailed, "none")
	weir(t, "", "translate", testLocales(t), "--format", "klingon").want(t, exitFailed, "klingon")
	weir(t, "", "translate", writeFiles(t, t.TempDir(), map[string]string{"en.json": "{\n,}"})).want(t, exitFailed, "en.json:2")
}

func TestTranslateCorpus(t *testing.T) {
	for set, format := range map[string]string{
		"icu-json": "icu", "icu-syntax": "icu", "i18next-json": "i18next", "rails-yaml": "rails",
		"go-i18n-json": "go-i18n", "go-i18n-toml": "go-i18n", "gettext-po": "gettext",
	} {
		t.Run(set, func(t *testing.T) {
			dir := testenv.Corpus(t, set)
			cases, err := os.ReadFile(filepath.Join(dir, "expected.jsonl"))
			if err != nil {
				t.Fatal(err)
			}
			answers := json.NewDecoder(strings.NewReader(weir(t, string(cases), "translate", dir, "--format", format).want(t, 0).out))
			for line := range strings.Lines(string(cases)) {
				var c struct{ Want, Text, Error string }
				if err := json.Unmarshal([]byte(line), &c); err != nil {
					t.Fatal(err)
				}
				if err := answers.Decode(&c); err != nil || c.Error != "" || c.Text != c.Want {
					t.Errorf("%s gives %q, %q, %v", strings.TrimSpace(line), c.Text, c.Error, err)
				}
			}
		})
	}
}
