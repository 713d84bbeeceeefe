//go:build unix

package devmode

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"syscall"
)

// maxRefusal is the room for the reason why there is no listener.
const maxRefusal = 1024

// Borrow asks "weir dev" for a listener at addr. That keeps its own copy, so connections wait in
// the backlog while one program takes the place of another.
func Borrow(conn net.Conn, addr string) (net.Listener, error) {
	if err := json.NewEncoder(conn).Encode(Report{Borrow: addr}); err != nil {
		return nil, err
	}
	refusal, control := make([]byte, maxRefusal), make([]byte, syscall.CmsgSpace(4))
	n, controlLength, _, _, err := conn.(*net.UnixConn).ReadMsgUnix(refusal, control)
	if err != nil {
		return nil, err
	}
	messages, err := syscall.ParseSocketControlMessage(control[:controlLength])
	if err != nil || len(messages) == 0 {
		return nil, errors.Join(errors.New(string(refusal[:n])), err)
	}
	descriptors, err := syscall.ParseUnixRights(&messages[0])
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(descriptors[0]), addr)
	defer file.Close()
	return net.FileListener(file)
}

// Lend answers [Borrow] with a listener, or with the reason why none could be opened.
func Lend(conn net.Conn, listener net.Listener, refusal error) error {
	if refusal != nil {
		_, err := fmt.Fprint(conn, refusal)
		return err
	}
	// File would switch the socket to blocking mode.
	socket, err := listener.(*net.TCPListener).SyscallConn()
	if err != nil {
		return err
	}
	var sendErr error
	err = socket.Control(func(descriptor uintptr) {
		_, _, sendErr = conn.(*net.UnixConn).WriteMsgUnix([]byte{0}, syscall.UnixRights(int(descriptor)), nil)
	})
	return errors.Join(err, sendErr)
}
