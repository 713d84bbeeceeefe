//go:build unix && chaos

package chaos

import "time"

const (
	long          = true
	outage        = 70 * time.Second // everything cached expires meanwhile
	cacheLifetime = "1m"
	randomEdits   = 10_000
	burst         = 5_000
	restarts      = 10
)
