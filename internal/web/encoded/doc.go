// Package encoded sends response bodies: it picks an encoding, answers conditional requests, and
// compresses what is sent often away from the request's path.
package encoded
