package static

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	// hexHash is how webpack, Parcel and most others name a file: main.3f2a9c1b.js.
	hexHash = regexp.MustCompile(`[-.]([0-9a-f]{8,64})(?:\.(?:chunk|bundle|min))?\.\w+(?:\.map)?$`)
	// shortHash is how Vite, Rollup and esbuild do: main-BxK3p_Wm.js. Photos and fonts often have
	// such names by chance, so it counts for scripts and styles alone.
	shortHash = regexp.MustCompile(`[-.]([\w-]{8})\.(?:m?js|css)(?:\.map)?$`)
	// words is what a person would have typed in a hash's place: scrollTo, DarkMode, bundle02, es2015v2.
	words = regexp.MustCompile(`^(?:[a-z]*|` + word + `)(?:[-_]?(?:` + word + `|[a-z]{2,}|v?[0-9]+|[A-Z]{2,4}$))*$`)
)

const word = `(?:[AEIOU]|[A-Z][aeiouy]|[BCFGP][lr]|[CPSTW]h|[DT]r|S[ckmnptwl])[a-z]*`

// hasHash reports whether a bundler has named the file after its content. In doubt it says no, which
// only costs a request, while a wrong yes would leave browsers with an old file for a year.
func hasHash(name string) bool {
	short := shortHash.FindStringSubmatch(name)
	if hex := hexHash.FindStringSubmatch(name); hex != nil {
		return changesOfKind(hex[1]) >= 2 || short != nil && changesOfKind(hex[1]) == 1
	}
	return short != nil && (changesOfKind(short[1]) >= 4 || short[1] != strings.ToLower(short[1]) && !words.MatchString(short[1]))
}

// changesOfKind counts where digits, small letters and capitals take turns. A date has none, and facade01 one.
func changesOfKind(text string) (changes int) {
	for i := 1; i < len(text); i++ {
		if text[i]>>5 != text[i-1]>>5 { // ASCII keeps each kind in its own block of 32
			changes++
		}
	}
	return changes
}

// importsOf returns the files that a module imports by their paths, named as in the static folder.
func importsOf(name string, code []byte) (imports []string) {
	if !isModule(name) {
		return nil
	}
	for _, keyword := range []string{"import", "from"} {
		for rest, found := code, true; found; {
			_, rest, found = bytes.Cut(rest, []byte(keyword))
			switch specifier := quotedAt(bytes.TrimLeft(rest, " \t\r\n(")); {
			case !isModule(specifier):
			case specifier[0] == '.':
				imports = append(imports, path.Join(path.Dir(name), specifier))
			case strings.Contains(specifier, prefix+"/"):
				_, module, _ := strings.Cut(specifier, prefix+"/")
				imports = append(imports, module)
			}
		}
	}
	slices.Sort(imports)
	return slices.Compact(imports)
}

func isModule(name string) bool {
	return strings.HasSuffix(name, ".js") || strings.HasSuffix(name, ".mjs")
}

// quotedAt returns the short string literal that code starts with, or "".
func quotedAt(code []byte) string {
	if len(code) == 0 || !strings.Contains("\"'`", string(code[:1])) {
		return ""
	}
	end := bytes.IndexByte(code[1:min(len(code), 512)], code[0])
	return string(code[1 : 1+max(end, 0)])
}
