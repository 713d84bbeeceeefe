package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/time/rate"
)

// A progressBar redraws one line on a terminal. In a log it writes a line now and then.
type progressBar struct {
	out      io.Writer
	terminal bool
	pace     rate.Sometimes
	line     string
}

func newProgressBar(out io.Writer) *progressBar {
	bar := &progressBar{out: out, pace: rate.Sometimes{Interval: 5 * time.Second}}
	if file, ok := out.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode()&os.ModeCharDevice != 0 {
			bar.terminal, bar.pace.Interval = true, 50*time.Millisecond
		}
	}
	return bar
}

func (b *progressBar) show(done, total int) {
	const width = 30
	b.pace.Do(func() {
		b.line = fmt.Sprintf("[%-*s] %d/%d", width, strings.Repeat("#", width*done/max(total, 1)), done, total)
		if b.terminal {
			fmt.Fprint(b.out, "\r", b.line)
		} else {
			fmt.Fprintln(b.out, b.line)
		}
	})
}

// end clears the bar from a terminal.
func (b *progressBar) end() {
	if b.terminal {
		fmt.Fprint(b.out, "\r", strings.Repeat(" ", len(b.line)), "\r")
	}
}
