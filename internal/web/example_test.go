package web_test

import (
	"errors"
	"fmt"
	"io"
	"log"
	"net"

	"github.com/weir/weir/internal/web"
)

func Example() {
	listener, err := web.Listen("127.0.0.1:0", 1)
	if err != nil {
		log.Fatal(err)
	}
	defer listener.Close()

	var accepted [2]net.Conn
	for i := range accepted {
		client, _ := net.Dial("tcp", listener.Addr().String())
		defer client.Close()
		accepted[i], _ = listener.Accept()
		defer accepted[i].Close()
	}
	_, err = accepted[0].Read(make([]byte, 1))
	fmt.Println("the oldest made room:", errors.Is(err, io.EOF))
	// Output: the oldest made room: true
}
