//go:build !unix

package intake

import "math"

func openFileLimit() int { return math.MaxInt32 }
