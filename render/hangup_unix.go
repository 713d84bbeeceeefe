//go:build unix && !linux

package render

import "syscall"

// peerClosed peeks at the socket, which Go keeps non-blocking.
func peerClosed(fd uintptr) bool {
	n, _, err := syscall.Recvfrom(int(fd), make([]byte, 1), syscall.MSG_PEEK)
	return err == nil && n == 0 || err == syscall.ECONNRESET
}
