// Package testenv starts the real programs that tests and benchmarks need, on loopback.
package testenv
