// Package cputime reads how much processor time this process has used.
// The figures in runtime/metrics will not do: they move only at a garbage collection.
package cputime
