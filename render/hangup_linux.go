package render

import "golang.org/x/sys/unix"

// peerClosed sees a close even behind unread bytes, such as the last record of TLS.
func peerClosed(fd uintptr) bool {
	ready, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLRDHUP}}, 0)
	return err == nil && ready > 0
}
