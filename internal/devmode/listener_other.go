//go:build !unix

package devmode

import (
	"errors"
	"net"
)

// Borrow opens a listener of the program's own, since this system cannot pass one between processes.
func Borrow(_ net.Conn, addr string) (net.Listener, error) { return net.Listen("tcp", addr) }

// Lend is never asked for here.
func Lend(net.Conn, net.Listener, error) error { return errors.ErrUnsupported }
