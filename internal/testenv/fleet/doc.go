// Package fleet runs real weir processes, puts load on them and breaks what they depend on.
// Tests and benchmarks share it. Everything stays on loopback.
package fleet
