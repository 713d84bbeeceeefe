package metrics

import (
	"database/sql"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"
)

func TestWeighingFollowsReferencesOnce(t *testing.T) {
	type node struct {
		next  *node
		texts map[string][]string
		extra any
	}
	big := strings.Repeat("x", 10000)
	n := &node{texts: map[string][]string{"a": {big}}, extra: []byte(big)}
	n.next = n
	if size := Weigh(n, math.MaxInt64).Bytes; size < 20000 || size > 21000 {
		t.Errorf("two values of 10,000 bytes weigh %d", size)
	}
}

func TestWeighingStaysOutOfWhatOthersChange(t *testing.T) {
	type locked struct {
		sync.Mutex
		Rows map[int]string
	}
	type unlocked struct{ rows map[int]string }
	rows := map[int]string{0: strings.Repeat("x", 1<<20)}
	if size := Weigh(struct {
		Name string
		Pool *locked
		db   *sql.DB
		repo *unlocked
	}{"kettle", &locked{Rows: rows}, new(sql.DB), &unlocked{rows}}, math.MaxInt64).Bytes; size > 2000 {
		t.Errorf("it weighs %d, so the map was walked", size)
	}
}

func TestWeighingStopsAtItsLimitAndSeesStreams(t *testing.T) {
	texts := slices.Repeat([]string{strings.Repeat("x", 1000)}, 100)
	if w := Weigh(texts, 5000); w.Bytes <= 5000 || w.Bytes > 7000 || w.Streams {
		t.Errorf("up to a limit of 5,000 bytes: %+v", w)
	}
	for _, value := range []any{slices.Values(texts), map[string]any{"rows": make(chan int)}, struct{ Rows chan int }{}} {
		if !Weigh(value, math.MaxInt64).Streams {
			t.Errorf("%T is not seen as a stream", value)
		}
	}
	if Weigh(struct{ Format func(int) string }{}, math.MaxInt64).Streams {
		t.Error("an ordinary function is seen as a stream")
	}
}
