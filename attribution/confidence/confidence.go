// Package confidence turns evidence into a probability, and fits the models that
// do so. A model is a sum of small decision trees over a few named figures, each
// of which may push the odds only one way: more evidence never lowers them. It
// imports nothing else of provd.
package confidence

import (
	_ "embed" // the fitted models
	"encoding/json"
	"math"
	"sync"
)

// Models holds a model for each kind of claim.
type Models struct {
	// Copy judges a stretch that follows its source nearly word for word.
	Copy Model `json:"copy"`
	// Rewrite judges a text, or part of one, as a whole; LexicalRewrite does so without embeddings.
	Rewrite        Model `json:"rewrite"`
	LexicalRewrite Model `json:"lexical_rewrite"`
}

// Model is a sum of trees.
type Model []Tree

const (
	depth  = 3
	leaves = 1 << depth
)

// Tree is a complete binary tree. Node n leads to node 2n+2 if its figure is above its cut, and else to 2n+1.
type Tree struct {
	Figures [leaves - 1]Figure  `json:"figures"`
	Cuts    [leaves - 1]float32 `json:"cuts"`
	Odds    [leaves]float32     `json:"odds"`
}

func (t *Tree) odds(figures *Figures) float64 {
	node := 0
	for range depth {
		right := 0
		if figures[t.Figures[node]] > t.Cuts[node] {
			right = 1
		}
		node = 2*node + 1 + right
	}
	return float64(t.Odds[node-(leaves-1)])
}

// LogOdds is the natural logarithm of the odds that a claim with these figures is right.
func (m Model) LogOdds(figures *Figures) (sum float64) {
	for i := range m {
		sum += m[i].odds(figures)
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
