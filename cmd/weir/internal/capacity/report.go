package capacity

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/weir/weir/internal/metrics/plot"
)

// Headline is the result in a few words.
func (r *Result) Headline() string {
	switch {
	case r.MaxSafeRate == 0 && r.LowerBound:
		return "No rate was proved safe"
	case r.MaxSafeRate == 0:
		return "No rate held the target"
	case r.LowerBound:
		return fmt.Sprintf("Safe at %d pages a second, and perhaps more", r.MaxSafeRate)
	}
	return fmt.Sprintf("Safe up to %d pages a second", r.MaxSafeRate)
}

func (t Target) String() string {
	return fmt.Sprintf("p95 under %v, under %g%% failed", t.P95, t.Failed)
}

// String is the summary for a terminal.
func (r *Result) String() string {
	paragraphs := []string{fmt.Sprintf("%s (%v).", r.Headline(), r.Target), r.Diagnosis}
	for _, warning := range r.Warnings {
		paragraphs = append(paragraphs, "Warning: "+warning)
	}
	if s := r.Suggestion; s != nil {
		paragraphs = append(paragraphs, "Suggested for weir.yaml. "+s.Reason, s.YAML())
	}
	return strings.Join(paragraphs, "\n\n")
}

//go:embed report.html
var reportTemplate string

// WriteHTML writes a report that needs no other file and runs no script.
func (r *Result) WriteHTML(w io.Writer) error {
	page, err := template.New("report").Parse(reportTemplate)
	if err != nil {
		return err
	}
	var charts []template.HTML
	for _, chart := range r.charts() {
		chart.X.Label = "Offered, pages a second"
		if r.MaxSafeRate > 0 {
			chart.XMarks = []plot.Mark{{Label: fmt.Sprintf("safe: %d/s", r.MaxSafeRate), At: float64(r.MaxSafeRate)}}
		}
		charts = append(charts, template.HTML(chart.SVG())) // SVG escapes its labels
	}
	return page.Execute(w, struct {
		*Result
		Charts    []template.HTML
		HasServer bool
	}{r, charts, r.hasServer()})
}

func (r *Result) hasServer() bool {
	return slices.ContainsFunc(r.Trials, func(t Trial) bool { return t.Server != nil })
}

func (r *Result) charts() []plot.Chart {
	offered := r.series("offered", func(t Trial) float64 { return float64(t.Rate) })
	offered.Dashed = true
	cores := []plot.Series{r.series("load generator", func(t Trial) float64 { return t.Generator.Cores })}
	if r.hasServer() {
		cores = append(cores, r.series("server", Trial.serverCores))
	}
	return []plot.Chart{{
		Title: "Latency", Y: plot.Axis{Label: "Milliseconds", Log: true},
		YMarks: []plot.Mark{{Label: "p95 target", At: float64(r.Target.P95)}},
		Series: []plot.Series{
			r.series("p50", func(t Trial) float64 { return float64(t.P50) }),
			r.series("p95", func(t Trial) float64 { return float64(t.P95) }),
			r.series("p99", func(t Trial) float64 { return float64(t.P99) }),
		},
	}, {
		Title: "Throughput", Y: plot.Axis{Label: "Pages a second"},
		Series: []plot.Series{r.series("delivered", func(t Trial) float64 { return t.Delivered }), offered},
	}, {
		Title: "Failures", Y: plot.Axis{Label: "Percent of requests"},
		YMarks: []plot.Mark{{Label: "target", At: r.Target.Failed}},
		Series: []plot.Series{r.series("failed", func(t Trial) float64 { return t.Failed })},
	}, {
		Title: "CPU", Y: plot.Axis{Label: "Cores in use"}, Series: cores,
	}}
}

// series has a point for the deciding trial at each rate.
func (r *Result) series(name string, value func(Trial) float64) plot.Series {
	var rates []int
	for _, t := range r.Trials {
		rates = append(rates, t.Rate)
	}
	slices.Sort(rates)
	s := plot.Series{Name: name}
	for _, rate := range slices.Compact(rates) {
		s.Points = append(s.Points, plot.Point{X: float64(rate), Y: value(*r.latest(rate))})
	}
	return s
}
