// Package throttle holds the limits that stand beside the page limiter of package render: rate
// limits for the site and for each client, CPU and memory thresholds, and caps that a fleet of
// servers shares. Each is off until it is configured.
//
// A rate limit is a [Rule]. It finds a request's client and tier (source.go, address.go) and takes a
// token from that client's bucket. A bucket is one number, the time at which it will be full again,
// in a table of fixed size (buckets.go), so no number of clients can grow it. A shared rule also
// keeps that number in Redis (remote.go).
//
// Thresholds (monitor.go) and fleet caps (fleet.go) plug into a limiter through [Throttle.Lane], as
// its Pressure and its Leases.
//
// Limits that are shared through Redis never make a site depend on it: while Redis fails, each
// server enforces them by itself.
package throttle
