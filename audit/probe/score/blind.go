package score

import (
	"math"
	"slices"
)

// folds is how many parts the texts are held out in.
const folds = 10

// Blind scores two sets of texts without any model, by naive Bayes on their
// words. Each text is scored by counts from the other folds, and a lower score
// means more like the members. If this tells the sets apart, they differ in
// topic, date or style, and so a model's success proves nothing about training.
func Blind(members, nonMembers [][]string) (memberScores, nonMemberScores []float64) {
	sets := [2][][]string{distinctWords(members), distinctWords(nonMembers)}
	scores := [2][]float64{make([]float64, len(members)), make([]float64, len(nonMembers))}
	for fold := range folds {
		counts, totals := map[string][2]float64{}, [2]float64{}
		for set, texts := range sets {
			for i, text := range texts {
				if i%folds == fold {
					continue
				}
				for _, word := range text {
					count := counts[word]
					count[set]++
					totals[set]++
					counts[word] = count
				}
			}
		}
		for set, texts := range sets {
			for i := fold; i < len(texts); i += folds {
				scores[set][i] = logOdds(texts[i], counts, totals)
			}
		}
	}
	return scores[0], scores[1]
}

// logOdds smooths each word's frequency towards that in both sets together, so
// that sets of unequal size are treated alike.
func logOdds(text []string, counts map[string][2]float64, totals [2]float64) float64 {
	odds, weight := 0.0, float64(len(counts))
	for _, word := range text {
		if count, seen := counts[word]; seen {
			prior := weight * (count[0] + count[1]) / (totals[0] + totals[1])
			odds += math.Log((count[1]+prior)/(totals[1]+weight)) - math.Log((count[0]+prior)/(totals[0]+weight))
		}
	}
	return odds
}

func distinctWords(texts [][]string) [][]string {
	distinct := make([][]string, len(texts))
	for i, text := range texts {
		distinct[i] = slices.Compact(slices.Sorted(slices.Values(text)))
	}
	return distinct
}
