// Package confidence turns evidence into a probability, with small additive
// models: each figure moves the log-odds along a curve of its own, and the moves
// are summed. It imports nothing else of provd.
package confidence

import (
	_ "embed" // the fitted models
	"encoding/json"
	"math"
	"sync"
)

// Figures are named measurements, such as the share of rare words in common.
type Figures map[string]float64

// Models holds a model for each kind of claim.
type Models struct {
	// Copy judges a stretch that follows its source nearly word for word.
	Copy Model `json:"copy"`
	// Rewrite judges a text, or part of one, as a whole; LexicalRewrite does so without embeddings.
	Rewrite        Model `json:"rewrite"`
	LexicalRewrite Model `json:"lexical_rewrite"`
}

// Model is a sum of curves.
type Model struct {
	Bias   float64 `json:"bias"`
	Curves []Curve `json:"curves"`
}

// Curve is piecewise linear through its points, and level beyond them.
type Curve struct {
	Figure string    `json:"figure"`
	At     []float64 `json:"at"`
	Odds   []float64 `json:"odds"`
}

func (c *Curve) value(x float64) float64 {
	if x <= c.At[0] {
		return c.Odds[0]
	}
	for k := 1; k < len(c.At); k++ {
		if x < c.At[k] {
			return c.Odds[k-1] + (c.Odds[k]-c.Odds[k-1])*(x-c.At[k-1])/(c.At[k]-c.At[k-1])
		}
	}
	return c.Odds[len(c.Odds)-1]
}

// LogOdds is the natural logarithm of the odds that a claim with these figures is right.
func (m *Model) LogOdds(figures Figures) float64 {
	sum := m.Bias
	for i := range m.Curves {
		sum += m.Curves[i].value(figures[m.Curves[i].Figure])
	}
	return sum
}

// Probability converts log-odds.
func Probability(logOdds float64) float64 { return 1 / (1 + math.Exp(-logOdds)) }

//go:embed models.json
var fitted []byte

// Fitted returns the models that provd ships, which the caller must not change.
func Fitted() *Models { return load() }

var load = sync.OnceValue(func() *Models {
	models := new(Models)
	if err := json.Unmarshal(fitted, models); err != nil {
		panic(err) // the file is part of the program
	}
	return models
})
