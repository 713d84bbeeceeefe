//go:build !linux

package render

// poller makes room for the scheduler's next poll of the network.
type poller struct{}

func (*poller) await() { pause() }

func (*poller) close() {}
