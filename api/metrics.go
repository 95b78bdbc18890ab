package api

import (
	"context"
	"math"
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"provd/index"
)

// scrapeTimeout is half of Prometheus's default patience.
const scrapeTimeout = 5 * time.Second

// metrics has no label that a caller can choose.
type metrics struct {
	requests *prometheus.CounterVec
	seconds  *prometheus.HistogramVec
	verdicts *prometheus.CounterVec
	handler  http.Handler
}

func newMetrics(db index.Database) *metrics {
	m := &metrics{
		requests: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "provd_requests_total", Help: "Requests answered.",
		}, []string{"route", "status"}),
		seconds: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "provd_request_duration_seconds", Help: "Time from a request's header to the end of its answer.",
			Buckets: prometheus.ExponentialBuckets(0.0005, 3, 11),
		}, []string{"route"}),
		verdicts: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "provd_attributions_total", Help: "Texts traced by the attribute routes.",
		}, []string{"verdict"}),
	}
	documents := prometheus.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "provd_documents", Help: "Documents in the corpus; NaN if it cannot be read.",
	}, func() float64 {
		ctx, cancel := context.WithTimeout(context.Background(), scrapeTimeout)
		defer cancel()
		snapshot, err := db.Snapshot(ctx)
		if err != nil {
			return math.NaN()
		}
		defer snapshot.Release()
		return float64(snapshot.Summary().Documents)
	})
	registry := prometheus.NewRegistry()
	registry.MustRegister(m.requests, m.seconds, m.verdicts, documents,
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	m.handler = promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
	return m
}

func (m *metrics) observe(route string, status int, took time.Duration) {
	m.requests.WithLabelValues(route, strconv.Itoa(status)).Inc()
	m.seconds.WithLabelValues(route).Observe(took.Seconds())
}
