package admin

import (
	"context"
	"log/slog"
	"maps"

	"github.com/gofiber/fiber/v2"
	"github.com/gofiber/fiber/v2/middleware/adaptor"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/weir/weir/internal/metrics"
)

func (s *server) metricsHandler() fiber.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collector{s}, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return adaptor.HTTPHandler(promhttp.HandlerFor(registry, promhttp.HandlerOpts{
		ErrorHandling: promhttp.ContinueOnError,
		ErrorLog:      slog.NewLogLogger(s.Logger.Handler(), slog.LevelError),
	}))
}

// collector turns the stats into metrics at each scrape, so that requests pay nothing for them.
type collector struct{ server *server }

// Describe says nothing, which tells the registry that the metrics vary.
func (collector) Describe(chan<- *prometheus.Desc) {}

func (c collector) Collect(out chan<- prometheus.Metric) {
	writeMetrics(series{out: out}, c.server.stats(context.Background()))
}

// series writes metrics that share their labels.
type series struct {
	out    chan<- prometheus.Metric
	labels prometheus.Labels
}

func (s series) with(name, value string) series {
	labels := prometheus.Labels{name: value}
	maps.Copy(labels, s.labels)
	return series{s.out, labels}
}

func (s series) desc(name, help string) *prometheus.Desc {
	return prometheus.NewDesc("weir_"+name, help, nil, s.labels)
}

// send leaves a faulty metric, such as one with a label that is not UTF-8, for the registry to report.
func (s series) send(metric prometheus.Metric, err error) {
	if err != nil {
		metric = prometheus.NewInvalidMetric(prometheus.NewInvalidDesc(err), err)
	}
	s.out <- metric
}

func (s series) counter(name, help string, n uint64) {
	s.send(prometheus.NewConstMetric(s.desc(name+"_total", help), prometheus.CounterValue, float64(n)))
}

func (s series) gauge(name, help string, value float64) {
	s.send(prometheus.NewConstMetric(s.desc(name, help), prometheus.GaugeValue, value))
}

func (s series) flag(name, help string, on bool) {
	value := 0.0
	if on {
		value = 1
	}
	s.gauge(name, help, value)
}

func (s series) histogram(name, help string, h metrics.Snapshot) {
	buckets := make(map[float64]uint64, metrics.Buckets)
	var below uint64
	for i, n := range h.Counts[:metrics.Buckets-1] {
		below += n
		buckets[metrics.Bound(i).Seconds()] = below
	}
	s.send(prometheus.NewConstHistogram(s.desc(name+"_seconds", help), h.Count, h.Sum.Seconds(), buckets))
}
