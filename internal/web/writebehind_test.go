package web

import (
	"io"
	"net"
	"testing"
	"testing/synctest"
	"time"
)

func TestWriteBehindSendsAllBeforeItCloses(t *testing.T) {
	near, far := net.Pipe()
	w := newWriteBehind(near, time.Minute)
	for _, part := range []string{"head", "body", "end"} {
		_, _ = io.WriteString(w, part)
	}
	_ = w.Close()
	if got, err := io.ReadAll(far); string(got) != "headbodyend" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestWriteBehindHoldsLittleForAClientThatDoesNotRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		near, _ := net.Pipe()
		began := time.Now()
		n, err := io.Copy(newWriteBehind(near, time.Minute), io.LimitReader(zeros{}, 1<<20))
		if err == nil || n > 4*maxBehind || time.Since(began) != time.Minute {
			t.Errorf("it took %d bytes, and failed after %v with %v", n, time.Since(began), err)
		}
	})
}

type zeros struct{}

func (zeros) Read(p []byte) (int, error) { return len(p), nil }
