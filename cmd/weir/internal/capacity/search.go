package capacity

// precision is how close the safe rate and the missed one must come, as a share of the safe one.
const precision = 0.04

// search looks for the highest rate that holds: it doubles the rate in short probes until one misses,
// and then halves the gap in full trials.
type search struct {
	try    func(rate int, probe bool) (Trial, error)
	trials []Trial
	// safe is the highest rate proved by a full trial, and missed the lowest that was not held. Zero means none.
	safe, missed int
}

func (s *search) run(start, most int) error {
	probed, err := s.ramp(start, most)
	for err == nil {
		rate := (max(s.safe, probed) + s.missed) / 2
		if s.missed == 0 || s.near(max(s.safe, probed)) {
			if probed <= s.safe {
				return nil
			}
			rate, probed = probed, 0
		}
		_, err = s.judge(rate, false)
	}
	return err
}

func (s *search) near(rate int) bool {
	return float64(s.missed-rate) <= max(1, precision*float64(rate))
}

// ramp returns the last rate that held.
func (s *search) ramp(start, most int) (probed int, err error) {
	for rate := start; probed < most; probed, rate = rate, min(2*rate, most) {
		if held, err := s.judge(rate, true); !held {
			return probed, err
		}
	}
	return probed, nil
}

// judge accepts a rate that holds at once. After a miss the best of three decides,
// so that one stall of either machine does not halve the result.
func (s *search) judge(rate int, probe bool) (bool, error) {
	for holds, misses := 0, 0; misses < 2; {
		trial, err := s.try(rate, probe && misses == 0)
		if err != nil {
			return false, err
		}
		s.trials = append(s.trials, trial)
		if trial.Miss != "" {
			misses++
		} else if holds++; holds > misses {
			if !trial.Probe {
				s.safe = rate
			}
			return true, nil
		}
	}
	s.missed = rate
	return false, nil
}
