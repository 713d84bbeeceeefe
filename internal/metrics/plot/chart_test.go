package plot

import (
	"encoding/xml"
	"math"
	"slices"
	"strings"
	"testing"
)

type svg struct {
	Texts []string `xml:"text"`
	Dots  []struct {
		X float64 `xml:"cx,attr"`
		Y float64 `xml:"cy,attr"`
	} `xml:"circle"`
}

func draw(t *testing.T, c Chart) (s svg) {
	t.Helper()
	text := c.SVG()
	if err := xml.Unmarshal([]byte(text), &s); err != nil || strings.Contains(text, "NaN") || strings.Contains(text, "Inf") {
		t.Fatalf("%v in\n%s", err, text)
	}
	return s
}

func TestPointsLandOnTheirAxes(t *testing.T) {
	const title = `<script>"a" & b`
	s := draw(t, Chart{Title: title, Y: Axis{Log: true}, Series: []Series{{Points: []Point{{0, 1}, {1000, 10}, {2000, 100}, {5, 0}, {math.NaN(), 1}}}}})
	if len(s.Dots) != 3 {
		t.Fatalf("%d dots, want 3", len(s.Dots))
	}
	first, middle, last := s.Dots[0], s.Dots[1], s.Dots[2]
	if first.X != left || first.Y != bottom || last.X != right || middle.X != (left+right)/2 || middle.Y != (first.Y+last.Y)/2 {
		t.Errorf("dots at %v", s.Dots)
	}
	for _, want := range []string{title, "1.5k", "100"} {
		if !slices.Contains(s.Texts, want) {
			t.Errorf("%q is not among %q", want, s.Texts)
		}
	}
}

func TestChartsWithoutARange(t *testing.T) {
	for _, axis := range []Axis{{}, {Log: true}} {
		for _, points := range [][]Point{nil, {{0, 0}}, {{10, 10}}, {{-3, math.Inf(1)}}} {
			draw(t, Chart{X: axis, Y: axis, Series: []Series{{Points: points}}, XMarks: []Mark{{At: 0}}})
		}
	}
}
