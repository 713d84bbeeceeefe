package plot

import (
	"math"
	"strconv"
)

// Axis describes one dimension of a chart. A linear axis always includes zero.
type Axis struct {
	Label string
	Log   bool // values that are not positive are left out
}

func (a Axis) shows(v float64) bool {
	return !math.IsNaN(v) && !math.IsInf(v, 0) && (!a.Log || v > 0)
}

// scale places values between two pixel positions. Its first and last ticks are its ends.
type scale struct {
	log      bool
	ticks    []float64
	from, to float64
}

func (a Axis) fit(values []float64, from, to float64) scale {
	least, most := math.Inf(1), math.Inf(-1)
	for _, v := range values {
		if a.shows(v) {
			least, most = min(least, v), max(most, v)
		}
	}
	if least > most {
		least, most = 1, 1
	}
	if a.Log {
		return scale{true, logTicks(least, most), from, to}
	}
	return scale{false, linearTicks(min(least, 0), max(most, 0)), from, to}
}

func linearTicks(least, most float64) (ticks []float64) {
	if least == most {
		most = 1
	}
	rough := (most - least) / 6
	step := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, factor := range []float64{1, 2, 5, 10} {
		if step*factor >= rough {
			step *= factor
			break
		}
	}
	for i := math.Floor(least / step); i <= math.Ceil(most/step); i++ {
		ticks = append(ticks, i*step)
	}
	return ticks
}

func logTicks(least, most float64) (ticks []float64) {
	first := math.Floor(math.Log10(least))
	for power := first; power <= max(math.Ceil(math.Log10(most)), first+1); power++ {
		ticks = append(ticks, math.Pow(10, power))
	}
	return ticks
}

func (s scale) place(v float64) float64 {
	least, most := s.ticks[0], s.ticks[len(s.ticks)-1]
	if s.log {
		v, least, most = math.Log(v), math.Log(least), math.Log(most)
	}
	return s.from + (s.to-s.from)*(v-least)/(most-least)
}

func label(v float64) string {
	suffix := ""
	switch {
	case math.Abs(v) >= 1e6:
		v, suffix = v/1e6, "M"
	case math.Abs(v) >= 1e3:
		v, suffix = v/1e3, "k"
	}
	return strconv.FormatFloat(v, 'g', 4, 64) + suffix
}
