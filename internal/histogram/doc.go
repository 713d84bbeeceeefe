// Package histogram counts durations in fixed buckets, cheaply enough for every request.
package histogram
