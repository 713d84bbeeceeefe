//go:build unix && !chaos

package chaos

import "time"

const (
	long          = false
	outage        = 1500 * time.Millisecond
	cacheLifetime = "1s"
	randomEdits   = 300
	burst         = 200
	restarts      = 1
)
