package jobs

// SetMaxArgs spares a test the time that it takes to store 8 MiB.
func (r *Runner) SetMaxArgs(bytes int) { r.maxArgs = bytes }
