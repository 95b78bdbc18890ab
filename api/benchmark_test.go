package api_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"provd/api"
	"provd/index"
	"provd/index/indextest"
)

// BenchmarkRoutes gives the median time of the routes that change nothing. Each text is a new mixture of outputs.
func BenchmarkRoutes(b *testing.B) {
	location, outputs := indextest.Measured(b)
	server := must(api.Open(func(options index.Options) (index.Database, error) { return index.Open(b.Context(), location, options) }, api.Options{}))
	defer server.Close()
	measure := func(route, detail string, body func(*rand.Rand) any) {
		b.Run(strings.Replace(route, "/v1/", "", 1)+detail, func(b *testing.B) {
			var times []time.Duration
			for random := rand.New(rand.NewPCG(1, 1)); b.Loop(); {
				r, w := request("", route, body(random)), httptest.NewRecorder()
				start := time.Now()
				server.ServeHTTP(w, r)
				if times = append(times, time.Since(start)); w.Code != http.StatusOK {
					b.Fatal(w.Body)
				}
			}
			slices.Sort(times)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(1000*times[len(times)/2].Seconds(), "median-ms")
		})
	}
	for _, path := range []string{"me", "stats", "usage", "documents", "documents?q=river"} {
		measure("GET /v1/"+path, "", func(*rand.Rand) any { return nil })
	}
	measure("POST /v1/count", "", func(*rand.Rand) any { return object{"phrase": "of the"} })
	for _, words := range []int{150, 5000, 50_000} {
		size := fmt.Sprintf(" %d-words", words)
		text := func(random *rand.Rand) string { return indextest.Mixture(random, outputs, words) }
		for _, path := range []string{"attribute", "explain"} {
			measure("POST /v1/"+path, size, func(random *rand.Rand) any { return object{"text": text(random), "unbilled": true} })
		}
		for _, path := range []string{"evidence", "holders"} {
			measure("POST /v1/"+path, size, func(random *rand.Rand) any { return object{"text": text(random)} })
		}
		measure("POST /v1/compare", size, func(random *rand.Rand) any {
			return object{"text": outputs[0], "files": []object{{"name": "mine.txt", "documents": []object{{"text": text(random)}}}}}
		})
	}
}
