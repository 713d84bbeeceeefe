package render

import (
	"os"
	"syscall"
)

// poller waits for the scheduler's next poll of the network, by sending a byte round a pipe.
type poller struct {
	r, w *os.File
	raw  syscall.RawConn
	step func(fd uintptr) bool
	sent bool
	buf  [1]byte
}

func (p *poller) await() {
	p.sent = false
	// A flood can use up the file descriptors; the next call tries again.
	if p.open() != nil || p.raw.Read(p.step) != nil || !p.sent {
		pause()
	}
}

// sendThenReceive returns false after sending, which parks the goroutine until a poll finds the
// byte. A plain Read would find it without one.
func (p *poller) sendThenReceive(fd uintptr) (done bool) {
	if p.sent {
		_, err := syscall.Read(int(fd), p.buf[:])
		return err != syscall.EAGAIN
	}
	_, err := p.w.Write(p.buf[:])
	p.sent = err == nil
	return !p.sent
}

func (p *poller) open() (err error) {
	if p.raw != nil {
		return nil
	}
	if p.r, p.w, err = os.Pipe(); err != nil {
		return err
	}
	p.step = p.sendThenReceive
	p.raw, err = p.r.SyscallConn()
	return err
}

func (p *poller) close() {
	if p.r != nil {
		p.r.Close()
		p.w.Close()
	}
}
