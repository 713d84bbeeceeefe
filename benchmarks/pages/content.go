package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// fetched is a page as one stack sent it.
type fetched struct {
	plain    []byte
	gzipSize int
}

func fetch(addr, path, cookie string) (page fetched, err error) {
	request, _ := http.NewRequest(http.MethodGet, "http://"+addr+path, nil)
	request.Host = "localhost"
	request.Header.Set("Accept-Encoding", "gzip")
	request.Header.Set("Cookie", cookie)
	res, err := http.DefaultClient.Do(request)
	if err != nil {
		return page, err
	}
	defer res.Body.Close()
	zipped, err := io.ReadAll(res.Body)
	if err != nil || res.StatusCode != http.StatusOK {
		return page, fmt.Errorf("%s: %s, error %v", path, res.Status, err) //nolint:errorlint // err may be nil
	}
	text, err := gzip.NewReader(bytes.NewReader(zipped))
	if err == nil {
		page.plain, err = io.ReadAll(text)
	}
	page.gzipSize = len(zipped)
	return page, err
}

// sameContent checks that every running stack shows what the first does, and returns the first's page.
func (b *bench) sameContent(path string) (fetched, error) {
	var first fetched
	for i, s := range b.running {
		var cookie string
		if len(s.cookies) > 0 {
			cookie = s.cookies[0]
		}
		page, err := fetch(s.addr, path, cookie)
		if err != nil {
			return page, fmt.Errorf("%s: %w", s.stack, err)
		}
		if i == 0 {
			first = page
		}
		want, got := content(first.plain), content(page.plain)
		if !slices.Equal(want, got) {
			at := 0
			for at < min(len(want), len(got))-1 && want[at] == got[at] {
				at++
			}
			return page, fmt.Errorf("%s shows %q where %s shows %q", s.stack, got[at], b.running[0].stack, want[at])
		}
	}
	return first, nil
}

// content lists a page's elements, attributes and text, apart from white space and the choice of escapes.
func content(page []byte) (tokens []string) {
	for z := html.NewTokenizer(bytes.NewReader(page)); z.Next() != html.ErrorToken; {
		token := z.Token()
		for i, attribute := range token.Attr {
			if decoded, err := url.QueryUnescape(attribute.Val); err == nil && attribute.Key == "href" {
				token.Attr[i].Val = decoded
			}
		}
		text := strings.Join(strings.Fields(token.String()), "")
		if token.Type == html.SelfClosingTagToken { // templ writes <path/> as a pair of tags
			tokens = append(tokens, strings.TrimSuffix(text, "/>")+">", "</"+token.Data+">")
		} else if text != "" {
			tokens = append(tokens, text)
		}
	}
	return tokens
}

// level6 returns the size of page under gzip's default level.
func level6(page []byte) int {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write(page)
	_ = w.Close()
	return out.Len()
}
