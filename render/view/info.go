package view

// Info is what a view uses, in its own file and in the layouts and partials that it reaches.
type Info struct {
	ContentType string // HTML, Text or XML
	Slow        string // why the standard library runs the view; empty if it is compiled

	// These three also cover the defines in its own file that only [View.Block] reaches.
	Uses     []Use     // those with a constant key
	Prefixes []string  // given to messages, sorted
	Paths    []PathUse // given to url

	Shared []string // the names given to shared, sorted

	UserFuncs bool // it calls one of Config.Funcs that is not pure
	Request   bool // it calls field, fieldError, checked, selected or requestID
	Flashes   bool // it calls flashes
	Nonce     bool // it calls nonce
	Clock     bool // it calls relative
	Links     bool // it calls path, canonical, alternates or languages
}

// A PathUse is one call of url that starts with constant text.
type PathUse struct {
	Path    string // as far as the view spells it out, with any query
	Partial bool   // computed parts follow
	File    string
	Line    int
}

// A Use is one call that shows a message.
type Use struct {
	Context, Key string
	Args         []string // the names given, other than those given a tag
	ComputedArgs bool     // names are computed or come in a map, so Args may be incomplete
	Rich         bool
	File         string
	Line         int

	tags       []string // the names given a tag
	contextArg string   // the value of the argument "context", if it is constant
}
