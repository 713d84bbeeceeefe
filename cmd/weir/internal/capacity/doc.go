// Package capacity measures the highest request rate at which a site holds a latency and an error target.
//
// The load is open-loop: requests leave on a timetable whether or not earlier ones were answered,
// and latency counts from when a request was due. A slow server cannot slow the test and so hide its queue.
//
// Every request, whether for a page, a redirect, a sitemap or statistics, passes through one guard,
// which refuses any host that is neither loopback nor in [Config.AllowHosts].
package capacity
