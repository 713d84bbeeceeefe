// Package web carries requests to a fasthttp server and bounds what clients can make it hold.
//
// A request arrives in one of two ways. A [Listener] accepts connections for fasthttp itself, and
// [Handler] passes on the requests of a net/http server. Both end in the same handler, under the
// same limits: those of the fasthttp server, and the memory for request bodies that [Bodies] allows.
//
// With TLS, a [SecureListener] stands between the two. It shakes hands, at a pace that leaves pages half
// of the processors, and hands each connection to fasthttp or, for HTTP/2, to a net/http server whose
// handler is [Handler]. Either way the connection keeps its place in the Listener's count.
//
// Both kinds of connection join the writes of a response into one system call (joined.go, writebehind.go).
//
// The subpackages are the parts from which package app builds that handler.
package web
