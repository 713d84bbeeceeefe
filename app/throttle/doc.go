// Package throttle holds the limits that stand beside the page limiter of package render: rate
// limits for the site and for each client, CPU and memory thresholds, and caps that a fleet of
// servers shares. Each is off until it is configured.
//
// Limits that are shared through Redis never make a site depend on it: while Redis fails, each
// server enforces them by itself.
package throttle
