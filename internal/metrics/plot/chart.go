package plot

import (
	"fmt"
	"html"
	"strings"
	"unicode/utf8"
)

// Chart is a set of lines over two axes.
type Chart struct {
	Title  string
	X, Y   Axis
	Series []Series
	// XMarks are drawn as vertical lines and YMarks as horizontal ones, such as a target.
	XMarks, YMarks []Mark
}

// Series is one line, through its points in the order given.
type Series struct {
	Name   string
	Points []Point
	Dashed bool // a reference, drawn in grey with no dots
}

// Point is one measurement. One with a NaN or an infinity is left out.
type Point struct{ X, Y float64 }

// Mark is a labelled value on an axis.
type Mark struct {
	Label string
	At    float64
}

const (
	width, height = 640, 380
	left, right   = 64, width - 24
	bottom        = height - 52
	ink, grey     = "#1f2933", "#66727f"
	maxDots       = 60
)

// The Okabe-Ito colours stay distinct for colour-blind readers.
var palette = []string{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"}

// SVG returns the chart as an svg element. All labels are escaped.
func (c Chart) SVG() string {
	d := &drawing{Chart: c}
	d.add(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" width="%[1]d" height="%[2]d" role="img" font-family="system-ui, sans-serif" font-size="12">`, width, height)
	d.add(`<title>%s</title><rect width="100%%" height="100%%" rx="8" fill="#fff"/>`, html.EscapeString(c.Title))
	d.text(16, 26, ink, `font-size="15" font-weight="600"`, c.Title)
	d.fit(d.legend() + 24)
	d.axes()
	d.marks()
	for i := range c.Series {
		d.series(i)
	}
	d.add("</svg>")
	return d.out.String()
}

type drawing struct {
	Chart
	x, y scale
	out  strings.Builder
}

func (d *drawing) add(format string, args ...any) { fmt.Fprintf(&d.out, format+"\n", args...) }

func (d *drawing) text(x, y float64, colour, attributes, text string) {
	d.add(`<text x="%.1f" y="%.1f" fill="%s" %s>%s</text>`, x, y, colour, attributes, html.EscapeString(text))
}

func (d *drawing) line(x1, y1, x2, y2 float64, stroke string) {
	d.add(`<path d="M%.1f %.1fL%.1f %.1f" %s/>`, x1, y1, x2, y2, stroke)
}

func (d *drawing) colour(series int) string {
	solid := 0
	for _, s := range d.Series[:series] {
		if !s.Dashed {
			solid++
		}
	}
	return palette[solid%len(palette)]
}

func (d *drawing) stroke(series int) string {
	if d.Series[series].Dashed {
		return `stroke="` + grey + `" stroke-dasharray="5 4"`
	}
	return `stroke="` + d.colour(series) + `" stroke-width="2"`
}

// legend returns the height at which it ends.
func (d *drawing) legend() float64 {
	x, y := 16.0, 48.0
	for i, s := range d.Series {
		length := 40 + 6.8*float64(utf8.RuneCountInString(s.Name))
		if x+length > width {
			x, y = 16, y+18
		}
		d.line(x, y-4, x+18, y-4, d.stroke(i))
		d.text(x+24, y, ink, "", s.Name)
		x += length
	}
	return y
}

func (d *drawing) fit(top float64) {
	var xs, ys []float64
	for _, s := range d.Series {
		for _, p := range s.Points {
			xs, ys = append(xs, p.X), append(ys, p.Y)
		}
	}
	for _, m := range d.XMarks {
		xs = append(xs, m.At)
	}
	for _, m := range d.YMarks {
		ys = append(ys, m.At)
	}
	d.x, d.y = d.X.fit(xs, left, right), d.Y.fit(ys, bottom, top)
}

func (d *drawing) axes() {
	const grid, centred = `stroke="#e4e8ec"`, `text-anchor="middle"`
	for _, tick := range d.x.ticks {
		x := d.x.place(tick)
		d.line(x, d.y.to, x, bottom, grid)
		d.text(x, bottom+18, grey, centred, label(tick))
	}
	for _, tick := range d.y.ticks {
		y := d.y.place(tick)
		d.line(left, y, right, y, grid)
		d.text(left-8, y+4, grey, `text-anchor="end"`, label(tick))
	}
	d.text((left+right)/2, height-12, ink, centred, d.X.Label)
	d.text(-(d.y.to+bottom)/2, 20, ink, centred+` transform="rotate(-90)"`, d.Y.Label)
}

func (d *drawing) marks() {
	const dotted = `stroke="` + ink + `" stroke-dasharray="2 3"`
	for _, m := range d.XMarks {
		if d.X.shows(m.At) {
			x := d.x.place(m.At)
			d.line(x, d.y.to, x, bottom, dotted)
			d.text(min(x, right-24), d.y.to-6, ink, `text-anchor="middle"`, m.Label)
		}
	}
	for _, m := range d.YMarks {
		if d.Y.shows(m.At) {
			y := d.y.place(m.At)
			d.line(left, y, right, y, dotted)
			d.text(left+6, y-5, ink, "", m.Label)
		}
	}
}

func (d *drawing) series(i int) {
	s := d.Series[i]
	var places []string
	for _, p := range s.Points {
		if !d.X.shows(p.X) || !d.Y.shows(p.Y) {
			continue
		}
		x, y := d.x.place(p.X), d.y.place(p.Y)
		places = append(places, fmt.Sprintf("%.1f,%.1f", x, y))
		if !s.Dashed && len(s.Points) <= maxDots {
			d.add(`<circle cx="%.1f" cy="%.1f" r="3" fill="%s"><title>%s, %s</title></circle>`, x, y, d.colour(i), label(p.X), label(p.Y))
		}
	}
	d.add(`<polyline points="%s" fill="none" stroke-linejoin="round" %s/>`, strings.Join(places, " "), d.stroke(i))
}
