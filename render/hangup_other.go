//go:build !unix

package render

// peerClosed cannot tell here: a peek at the socket would block.
func peerClosed(uintptr) bool { return false }
