package proc

import (
	"fmt"
	"os"
	"strings"
)

// Memory returns the bytes that the process has resident now, and the most that it has had.
func (s *Server) Memory() (resident, peak int64, err error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.cmd.Process.Pid))
	for line := range strings.Lines(string(status)) {
		if value, ok := strings.CutPrefix(line, "VmRSS:"); ok {
			_, err = fmt.Sscan(value, &resident)
		} else if value, ok := strings.CutPrefix(line, "VmHWM:"); ok {
			_, err = fmt.Sscan(value, &peak)
		}
	}
	return resident << 10, peak << 10, err
}
