package load

import (
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// alarm sleeps on a timerfd. time.Sleep in an idle process can overshoot by a millisecond, which
// would count as the server's latency.
type alarm struct {
	*os.File
	fd  int
	buf [8]byte
}

func newAlarm() (*alarm, error) {
	fd, err := unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_NONBLOCK|unix.TFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	return &alarm{File: os.NewFile(uintptr(fd), "timerfd"), fd: fd}, nil
}

func (a *alarm) sleep(d time.Duration) error {
	if d <= 0 {
		return nil
	}
	if err := unix.TimerfdSettime(a.fd, 0, &unix.ItimerSpec{Value: unix.NsecToTimespec(int64(d))}, nil); err != nil {
		return err
	}
	_, err := a.Read(a.buf[:])
	return err
}
