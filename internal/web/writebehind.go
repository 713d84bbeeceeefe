package web

import (
	"bytes"
	"net"
	"runtime"
	"sync"
	"time"
)

// maxBehind is how much a writeBehind takes before it makes its writer wait. It holds most pages whole.
const maxBehind = 32 << 10

// A writeBehind sends from a goroutine of its own, which usually runs only after the HTTP/2 server
// has written all the frames of a response. A failed send closes the socket, which the server's reader sees.
type writeBehind struct {
	socket  net.Conn
	timeout time.Duration // of one send

	mu      sync.Mutex
	taken   sync.Cond     // signals that pending is empty again
	pending *bytes.Buffer // nil if empty
	sending bool          // the goroutine runs
	err     error         // why no more can be written
}

func newWriteBehind(socket net.Conn, timeout time.Duration) *writeBehind {
	w := &writeBehind{socket: socket, timeout: timeout}
	w.taken.L = &w.mu
	return w
}

func (w *writeBehind) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for w.err == nil && w.pending != nil && w.pending.Len() >= maxBehind {
		w.taken.Wait()
	}
	if w.err != nil {
		return 0, w.err
	}
	if w.pending == nil {
		w.pending = sendBuffers.Get().(*bytes.Buffer)
	}
	if !w.sending {
		w.sending = true
		go w.send()
	}
	return w.pending.Write(p)
}

func (w *writeBehind) send() {
	runtime.Gosched() // the goroutines that write the next frames go first
	w.mu.Lock()
	defer w.mu.Unlock()
	for w.pending != nil {
		b := w.pending
		w.pending = nil
		w.taken.Broadcast()
		w.mu.Unlock()
		_ = w.socket.SetWriteDeadline(time.Now().Add(w.timeout)) // a closed socket fails the write too
		_, err := w.socket.Write(b.Bytes())
		recycle(b)
		w.mu.Lock()
		if err != nil {
			w.err, w.pending = err, nil
			w.taken.Broadcast()
		}
	}
	if w.sending = false; w.err != nil {
		_ = w.socket.Close()
	}
}

// Close closes the socket once what has been written is sent. It does not wait for that.
func (w *writeBehind) Close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.err = net.ErrClosed
	w.taken.Broadcast()
	if w.sending {
		return nil
	}
	return w.socket.Close()
}
