package confidence_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"provd/attribution/confidence"
)

func TestFitRecoversKnownOddsAndStaysMonotone(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	truth := func(f *confidence.Figures) float64 {
		return confidence.Probability(float64(6*f[confidence.Cover] - 4*f[confidence.Crowd] - 1))
	}
	examples := make([]confidence.Example, 8000)
	for i := range examples {
		f := confidence.Figures{confidence.Cover: random.Float32(), confidence.Crowd: random.Float32(), confidence.Novelty: random.Float32()}
		examples[i] = confidence.Example{Figures: f, Right: random.Float64() < truth(&f)}
	}
	model := confidence.Fit(examples, []confidence.Figure{confidence.Cover, confidence.Crowd, confidence.Novelty}).Calibrated(slices.Collect(slices.Chunk(examples, 1)))
	var miss float64
	for _, e := range examples {
		odds := model.LogOdds(&e.Figures)
		miss += math.Abs(confidence.Probability(odds)-truth(&e.Figures)) / float64(len(examples))
		e.Figures[confidence.Cover] += 0.05
		e.Figures[confidence.Crowd] -= 0.05
		if more := model.LogOdds(&e.Figures); more < odds-1e-6 {
			t.Fatalf("more evidence lowered the odds from %v to %v", odds, more)
		}
	}
	if miss > 0.03 {
		t.Errorf("the fitted probability is off by %.3f on average", miss)
	}
}
