package testenv

import (
	"fmt"
	"math/rand/v2"
	"net"
	"syscall"
	"testing"
)

// FreeAddr returns a loopback address that stays free for this test, even while its server is down.
// The port lies below those that the system hands out, and holding the UDP port of the same number
// keeps other tests, in any process, away from it.
func FreeAddr(t testing.TB) string {
	t.Helper()
	for range 1000 {
		port := 20_000 + rand.IntN(12_000)
		addr := fmt.Sprint("127.0.0.1:", port)
		claim, err := net.ListenPacket("udp", addr)
		if err != nil {
			continue
		}
		t.Cleanup(func() { claim.Close() })
		if canBind(port) {
			return addr
		}
	}
	t.Fatal("no free port")
	return ""
}

// canBind tries a TCP port while no process can start: a child would keep the socket open until it
// had loaded its program. Package net cannot be used here, since on macOS it takes the same lock.
func canBind(port int) bool {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	socket, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0)
	if err != nil {
		return false
	}
	defer func() { _ = syscall.Close(socket) }()
	return syscall.Bind(socket, &syscall.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}, Port: port}) == nil
}
