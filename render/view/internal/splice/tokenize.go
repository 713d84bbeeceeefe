package splice

// A token is a literal byte if its length is 0, else a match.
type token struct {
	literal  byte
	length   uint16
	distance uint16 // exact within a run; into another, as if nothing lay between runs
	source   int32  // the run that holds the match
	offset   int32  // where in that run
}

const (
	chainBits  = 15
	chainDepth = 48
	// minCrossing is the shortest match into another run. Such a match costs time on every page, where the
	// rest of a run is only copied. BenchmarkPages shows the trade of time against size.
	minCrossing = 8
	// reach leaves room in the window for the dynamic text that will come between runs.
	reach = window * 7 / 8
)

// A tokenizer finds matches among runs laid end to end. It runs once for a
// dictionary, so it searches much harder than a page's encoder does.
type tokenizer struct {
	runs     []*Run
	text     []byte
	starts   []int   // of each run in text, and the end of the last
	owner    []int32 // the run at each position
	head     [1 << chainBits]int32
	previous []int32 // positions with the same hash, each stored plus one
	indexed  int
}

func tokenize(runs []*Run) [][]token {
	t := &tokenizer{runs: runs}
	for _, run := range runs {
		t.starts = append(t.starts, len(t.text))
		t.text = append(t.text, run.text...)
	}
	t.starts = append(t.starts, len(t.text))
	t.owner = make([]int32, len(t.text))
	t.previous = make([]int32, len(t.text))

	tokens := make([][]token, len(runs))
	for i, run := range runs {
		tokens[i] = t.run(run.id)
	}
	return tokens
}

func (t *tokenizer) run(id int32) []token {
	start, end := t.starts[id], t.starts[id+1]
	for at := start; at < end; at++ {
		t.owner[at] = id
	}
	var tokens []token
	best := t.longest(start, id)
	for at := start; at < end; {
		// A match is put off while the next byte starts a longer one.
		if next := t.longest(at+1, id); best.length == 0 || next.length > best.length {
			tokens = append(tokens, token{literal: t.text[at]})
			at, best = at+1, next
			continue
		}
		tokens = append(tokens, best)
		at += int(best.length)
		best = t.longest(at, id)
	}
	return tokens
}

func (t *tokenizer) chain(at int) uint64 {
	return hash(uint64(load32(t.text, at)), 8) >> (64 - chainBits)
}

// longest returns the longest match for the text at a position of run id, if any.
func (t *tokenizer) longest(at int, id int32) (best token) {
	end := min(t.starts[id+1], at+maxMatch)
	if at+4 > end {
		return best
	}
	for ; t.indexed < at; t.indexed++ {
		slot := &t.head[t.chain(t.indexed)]
		t.previous[t.indexed], *slot = *slot, int32(t.indexed+1)
	}
	length := minMatch
	from := int(t.head[t.chain(at)]) - 1
	for tries := chainDepth; tries > 0 && from >= 0 && at-from <= reach && at+length < end; tries-- {
		if t.text[from+length] == t.text[at+length] {
			source := t.runs[t.owner[from]]
			n := min(commonPrefix(t.text[at:end], t.text[from:]), t.starts[source.id+1]-from)
			if n > length && (source.id == id || n >= max(minCrossing, int(best.length)+2) && (source.until == 0 || id < source.until)) {
				length = n
				best = token{length: uint16(n), distance: uint16(at - from), source: source.id, offset: int32(from - t.starts[source.id])}
			}
		}
		from = int(t.previous[from]) - 1
	}
	return best
}
