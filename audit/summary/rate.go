package summary

import (
	"math"
	"slices"

	"provd/attribution"
)

// Rate is a count as a fraction of a total, with its 95% confidence interval.
type Rate struct {
	Count int     `json:"count"`
	Rate  float64 `json:"rate"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// NewRate gives the rate of count among independent trials, with Wilson's interval.
func NewRate(count, trials int) Rate { return wilson(count, trials, float64(trials)) }

func wilson(count, total int, trials float64) Rate {
	if total == 0 {
		return Rate{High: 1}
	}
	rate := Rate{Count: count, Rate: fraction(count, total)}
	rate.Low, rate.High = Wilson(float64(count)/float64(total), trials)
	return rate
}

// Wilson is the 95% score interval of a fraction p in a sample that is worth so many independent trials.
func Wilson(p, trials float64) (low, high float64) {
	const z = 1.959964 // 95% of a normal distribution lies within it
	pull := z * z / trials
	centre := (p + pull/2) / (1 + pull)
	half := z * math.Sqrt(p*(1-p)/trials+pull/(4*trials)) / (1 + pull)
	return rounded(max(0, centre-half)), rounded(min(1, centre+half))
}

// rounded drops the last digits, in which processors differ.
func rounded(x float64) float64 { return math.Round(x*1e9) / 1e9 }

func fraction[N int | int64](part, whole N) float64 {
	return rounded(float64(part) / float64(max(whole, 1)))
}

// An outcome is one of the five verdicts, by its place in Rates.ByVerdict, or any claim.
const (
	anyClaim = 5
	outcomes = 6
)

// conversation counts the outputs of one conversation, and their outcomes.
type conversation struct {
	outputs int32
	hits    [outcomes]int32
}

// rateTally keeps the sums from which a rate's variance between conversations
// follows. With m outputs and y hits in a conversation, they are Σm, Σm², Σy, Σy² and Σym.
type rateTally struct {
	conversations int
	outputs, mm   int64
	hits, yy, ym  [outcomes]int64
	named         map[uint64]conversation
	current       conversation
	currentRecord int
}

// add counts an output of the conversation with a name or, if that is 0, of its record.
func (t *rateTally) add(record int, name uint64, verdict attribution.Kind) {
	if record != t.currentRecord {
		t.current, t.currentRecord = conversation{}, record
	}
	c := t.current
	if name != 0 {
		c = t.named[name]
	}
	if c.outputs == 0 {
		t.conversations++
	}
	t.sum(&c, -1)
	c.outputs++
	at := slices.Index([]attribution.Kind{attribution.Verbatim, attribution.NearVerbatim, attribution.Paraphrase, attribution.Common, attribution.None}, verdict)
	c.hits[at]++
	if verdict != attribution.Common && verdict != attribution.None {
		c.hits[anyClaim]++
	}
	t.sum(&c, +1)
	if t.current = c; name != 0 {
		if t.named == nil {
			t.named = map[uint64]conversation{}
		}
		t.named[name] = c
	}
}

func (t *rateTally) sum(c *conversation, sign int64) {
	m := int64(c.outputs)
	t.outputs += sign * m
	t.mm += sign * m * m
	for i, hits := range c.hits {
		y := int64(hits)
		t.hits[i] += sign * y
		t.yy[i] += sign * y * y
		t.ym[i] += sign * y * m
	}
}

// rate widens Wilson's interval by the design effect: the outputs count for as
// many independent trials as would give the variance seen between conversations.
func (t *rateTally) rate(outcome int) Rate {
	n, k := float64(t.outputs), float64(t.conversations)
	p := float64(t.hits[outcome]) / n
	// Where that variance cannot be seen, turns are taken to agree fully.
	trials := n * n / float64(t.mm)
	if p > 0 && p < 1 && k > 1 && t.mm > t.outputs {
		spread := float64(t.yy[outcome]) - 2*p*float64(t.ym[outcome]) + p*p*float64(t.mm)
		trials = min(n, p*(1-p)*n*n*(k-1)/(k*max(spread, 0)))
	}
	return wilson(int(t.hits[outcome]), int(t.outputs), trials)
}

func (t *rateTally) rates() Rates {
	return Rates{
		Verbatim: t.rate(0), NearVerbatim: t.rate(1), Paraphrase: t.rate(2), Common: t.rate(3), None: t.rate(4),
		Attributed: t.rate(anyClaim),
	}
}
