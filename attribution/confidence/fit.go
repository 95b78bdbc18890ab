package confidence

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// Example is a hypothesis that is known to be right or wrong.
type Example struct {
	Figures Figures
	Right   bool
}

// These were chosen by the loss on data sets left out of the fit.
const (
	trees        = 160
	learningRate = 0.15
	// shrinkage pulls a leaf with few examples towards no effect.
	shrinkage = 5
	minLeaf   = 40
	// Each split is offered this share of the figures, so that the model leans on many.
	offeredShare = 0.4
	bins         = 64
)

// Fit boosts trees over the given figures. The same examples give the same model.
func Fit(examples []Example, figures []Figure) Model {
	f := fitter{figures: figures, random: rand.New(rand.NewPCG(1, 1)), slopes: make([]slope, len(examples))}
	f.bin(examples)
	odds, rows := make([]float64, len(examples)), make([]int32, len(examples))
	model := make(Model, trees)
	for t := range model {
		for i, e := range examples {
			f.slopes[i], rows[i] = slopeAt(odds[i], e.Right), int32(i)
		}
		f.grow(&model[t], 0, rows, math.Inf(-1), math.Inf(1))
		for i := range examples {
			odds[i] += model[t].odds(&examples[i].Figures)
		}
	}
	return model
}

// Calibrated shifts a model's odds so that, of the doubtful claims that it would
// make, as many are right as it expects. Each group holds one text's hypotheses,
// of which the likeliest is the claim.
func (m Model) Calibrated(groups [][]Example) Model {
	const certain, rounds = 3, 20
	logOdds, right := make([]float64, len(groups)), make([]bool, len(groups))
	for k, group := range groups {
		best := slices.MaxFunc(group, func(a, b Example) int { return cmp.Compare(m.LogOdds(&a.Figures), m.LogOdds(&b.Figures)) })
		logOdds[k], right[k] = m.LogOdds(&best.Figures), best.Right
	}
	var shift float64
	for range rounds {
		var s slope
		for k := range groups {
			if odds := logOdds[k] + shift; odds > 0 && odds < certain {
				s = s.plus(slopeAt(odds, right[k]))
			}
		}
		change, _ := s.step(-1, 1)
		shift += change
	}
	var constant Tree
	for leaf := range constant.Odds {
		constant.Odds[leaf] = rounded(shift)
	}
	return append(m, constant)
}

type fitter struct {
	figures []Figure
	random  *rand.Rand
	// cuts[k] are the candidate cuts of figure k, and binned[k][i] how many of them example i is above.
	cuts   [][]float32
	binned [][]uint8
	slopes []slope
}

// slope sums the first and second derivatives of the log-likelihood over some examples.
type slope struct {
	gradient, curvature float64
	count               int
}

func slopeAt(logOdds float64, right bool) slope {
	p := Probability(logOdds)
	if right {
		return slope{1 - p, p * (1 - p), 1}
	}
	return slope{-p, p * (1 - p), 1}
}

func (s slope) plus(o slope) slope {
	return slope{s.gradient + o.gradient, s.curvature + o.curvature, s.count + o.count}
}

func (s slope) minus(o slope) slope {
	return slope{s.gradient - o.gradient, s.curvature - o.curvature, s.count - o.count}
}

// step returns the best change of the odds within bounds, and what it gains.
func (s slope) step(low, high float64) (change, gain float64) {
	change = min(max(s.gradient/(s.curvature+shrinkage), low), high)
	return change, change*s.gradient - change*change*(s.curvature+shrinkage)/2
}

func (f *fitter) bin(examples []Example) {
	for _, figure := range f.figures {
		values := make([]float32, len(examples))
		for i := range examples {
			values[i] = examples[i].Figures[figure]
		}
		distinct := slices.Compact(slices.Sorted(slices.Values(values)))
		var cuts []float32
		for b := 1; b < bins && len(distinct) > 1; b++ {
			k := max(1, b*len(distinct)/bins)
			cuts = append(cuts, rounded(float64(distinct[k-1]+distinct[k])/2))
		}
		cuts = slices.Compact(cuts)
		binned := make([]uint8, len(examples))
		for i, value := range values {
			above, _ := slices.BinarySearch(cuts, value)
			binned[i] = uint8(above)
		}
		f.cuts, f.binned = append(f.cuts, cuts), append(f.binned, binned)
	}
}

func rounded(x float64) float32 { return float32(math.Round(x*1000) / 1000) }

type split struct {
	figure, cut int
	// between separates the odds of the two sides.
	gain, between float64
}

// grow fills in a node for some examples. Its leaves stay within the bounds, which keeps the tree monotone.
func (f *fitter) grow(tree *Tree, node int, rows []int32, low, high float64) {
	var total slope
	for _, i := range rows {
		total = total.plus(f.slopes[i])
	}
	change, gain := total.step(low, high)
	if node >= leaves-1 {
		tree.Odds[node-(leaves-1)] = rounded(learningRate * change)
		return
	}
	best := f.bestSplit(rows, total, low, high)
	if best.gain <= gain {
		f.grow(tree, 2*node+1, nil, change, change)
		f.grow(tree, 2*node+2, nil, change, change)
		return
	}
	tree.Figures[node], tree.Cuts[node] = f.figures[best.figure], f.cuts[best.figure][best.cut]
	left := 0
	for k, i := range rows {
		if int(f.binned[best.figure][i]) <= best.cut {
			rows[k], rows[left], left = rows[left], i, left+1
		}
	}
	leftLow, leftHigh, rightLow, rightHigh := low, high, low, high
	switch tree.Figures[node].direction() {
	case Rises:
		leftHigh, rightLow = best.between, best.between
	case Falls:
		leftLow, rightHigh = best.between, best.between
	case Either:
	}
	f.grow(tree, 2*node+1, rows[:left], leftLow, leftHigh)
	f.grow(tree, 2*node+2, rows[left:], rightLow, rightHigh)
}

func (f *fitter) bestSplit(rows []int32, total slope, low, high float64) split {
	best := split{gain: math.Inf(-1)}
	for _, k := range f.random.Perm(len(f.figures))[:int(math.Ceil(offeredShare*float64(len(f.figures))))] {
		var histogram [bins]slope
		for _, i := range rows {
			histogram[f.binned[k][i]] = histogram[f.binned[k][i]].plus(f.slopes[i])
		}
		var left slope
		for cut := range f.cuts[k] {
			left = left.plus(histogram[cut])
			leftChange, leftGain := left.step(low, high)
			rightChange, rightGain := total.minus(left).step(low, high)
			allowed := float64(f.figures[k].direction())*(rightChange-leftChange) >= 0
			if allowed && min(left.count, total.count-left.count) >= minLeaf && leftGain+rightGain > best.gain {
				best = split{k, cut, leftGain + rightGain, (leftChange + rightChange) / 2}
			}
		}
	}
	return best
}
