// Package load sends HTTP requests to a server on loopback, in an open or a closed loop.
//
// An open loop sends at Poisson times whatever the server does, and counts latency from the time
// at which a request should have been sent, so a slow server cannot slow its own test down.
// A closed loop keeps a fixed number of connections busy, and so measures capacity.
//
// It needs Linux.
package load
