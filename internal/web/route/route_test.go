package route

import (
	"strings"
	"testing"
)

func tree(t testing.TB, paths ...string) *Tree[Pattern] {
	tree := &Tree[Pattern]{}
	for _, path := range paths {
		p, err := Parse(path)
		if err != nil || tree.Add(p, p) != nil {
			t.Fatalf("adding %s: %v", path, err)
		}
	}
	return tree
}

func TestMatch(t *testing.T) {
	routes := tree(t, "/", "/żaba", "/products/new", "/products/:id", "/products/:id/parts/:part", "/files/*", "/:user/profile")
	for path, want := range map[string]string{
		"/":                        "/ /",
		"/%C5%BCaba":               "/żaba /%C5%BCaba",
		"/%c5%bcaba/":              "/żaba /%C5%BCaba",
		"/products/new":            "/products/new /products/new",
		"/products/a%2Fb":          "/products/:id /products/a%2Fb",
		"/products/new/parts/7":    "/products/:id/parts/:part /products/new/parts/7",
		"//products//7":            "/products/:id /products/7",
		"/files/a%2Fb//c/":         "/files/* /files/a/b/c",
		"/\\other.example/profile": "/:user/profile /%5Cother.example/profile",
		"/files":                   "",
		"/files/%2F":               "",
		"/files/a/../b":            "",
		"/files/a%2F%2e%2e%2Fb":    "",
		"/products/..":             "",
		"/products/%00":            "",
		"/products/%ff":            "",
		"/products/%zz":            "",
		"/Products/new":            "",
	} {
		got := ""
		if p, values := routes.Match(path, nil); p != nil {
			got = p.String() + " " + string(p.Append(nil, values))
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}

func TestBadDeclarations(t *testing.T) {
	for _, path := range []string{"pricing", "/a/:", "/*/a", "/:id/:id", "/a/../b"} {
		if _, err := Parse(path); err == nil {
			t.Errorf("%s was accepted", path)
		}
	}
	byID, _ := Parse("/products/:id")
	if _, err := byID.Translate("/produkty/:name"); err == nil {
		t.Error("a slug may rename a parameter")
	}
	if tree(t, "/products/:name").Add(byID, byID) == nil {
		t.Error("two patterns may match the same paths")
	}
}

func FuzzMatch(f *testing.F) {
	routes := tree(f, "/", "/a/:b", "/c/*", "/:d")
	f.Add("/a/%C5%BC")
	f.Add("//c/%2f/x/")
	f.Fuzz(func(t *testing.T, path string) {
		p, values := routes.Match(path, nil)
		if p == nil {
			return
		}
		spelt := string(p.Append(nil, values))
		if strings.Contains(spelt, "//") || !SameSpelling(spelt, p, values) || spelt[0] != '/' || strings.ContainsAny(spelt, "\\?#\r\n") {
			t.Fatalf("%q is spelt %q", path, spelt)
		}
		if q, again := routes.Match(spelt, nil); q != p || string(q.Append(nil, again)) != spelt {
			t.Fatalf("%q is spelt %q, which leads elsewhere", path, spelt)
		}
	})
}
