package attribution

import "math"

const (
	// typicalLead is more than sentences on the same topic mostly have, and less than translations do.
	typicalLead = 0.2
	// fullSentenceWords is the length from which a sentence is too particular to recur by chance.
	fullSentenceWords = 20
)

// translationFigures are, in order: a constant 1; the sum of the sentences' excess; their share of
// the window; and the logarithm of how many follow their predecessor in the source too.
type translationFigures [4]float64

// translationWeights are a logistic regression, which TestTranslationFit makes and checks.
func translationWeights() translationFigures { return translationFigures{-4.8, 8.1, 2.7, 0.6} }

func (f translationFigures) logOdds(weights translationFigures) (sum float64) {
	for k := range f {
		sum += f[k] * weights[k]
	}
	return sum
}

// A translation is consecutive sentences of the window, weighed as one of a reading.
type translation struct {
	*reading
	matches             []match
	figures             translationFigures
	similarity, logOdds float64
}

// worth counts a counterpart in full sentences.
func (p counterpart) worth() float64 {
	return min(1, float64(min(p.text.len(), p.source.len()))/fullSentenceWords)
}

// excess is positive for a counterpart that is more likely a translation than on the same topic.
func (p counterpart) excess() float64 { return (p.lead - typicalLead) * p.worth() }

// best returns the likeliest translation among the live sentences. It has no reading if there is none.
func (c *comparison) best() (best translation) {
	for _, r := range c.readings {
		if !c.foreign(r) {
			continue
		}
		if run := c.bestRun(r); len(run) > 0 {
			if t := c.weighTranslation(r, run); best.reading == nil || t.logOdds > best.logOdds {
				best = t
			}
		}
	}
	return best
}

// bestRun returns the consecutive live sentences of prose with the greatest excess in a reading.
func (c *comparison) bestRun(r *reading) (best []counterpart) {
	var run []counterpart
	var sum, most float64
	for _, sentence := range c.ours {
		open := c.live(sentence.stretch) == sentence.len() && !c.mostlyCode(sentence.stretch)
		if sum <= 0 || !open {
			run, sum = nil, 0
		}
		if open {
			next := c.counterpart(sentence, r)
			if run, sum = append(run, next), sum+next.excess(); sum > most {
				best, most = run, sum
			}
		}
	}
	return best
}

func (c *comparison) weighTranslation(r *reading, run []counterpart) translation {
	t := translation{reading: r}
	var worth, excess, length, steps float64
	for k, p := range run {
		t.matches = append(t.matches, p.match)
		worth, excess, length = worth+p.worth(), excess+p.excess(), length+float64(p.text.len())
		t.similarity += p.similarity * p.worth()
		if k > 0 && p.source.to > run[k-1].source.to && p.source.from <= run[k-1].source.to {
			steps++
		}
	}
	t.similarity /= worth
	t.figures = translationFigures{1, excess, length / float64(c.ownWords), math.Log1p(steps)}
	t.logOdds = c.chanceAdjusted(t.figures.logOdds(translationWeights()))
	return t
}
