package score_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"provd/audit/probe/score"
)

func naiveRougeL(a, b []string) float64 {
	table := make([][]int, len(a)+1)
	for i := range table {
		table[i] = make([]int, len(b)+1)
		for j := 1; i > 0 && j <= len(b); j++ {
			if table[i][j] = max(table[i-1][j], table[i][j-1]); a[i-1] == b[j-1] {
				table[i][j] = table[i-1][j-1] + 1
			}
		}
	}
	common := float64(table[len(a)][len(b)])
	if common == 0 {
		return 0
	}
	recall, precision := common/float64(len(a)), common/float64(len(b))
	return 2 * recall * precision / (recall + precision)
}

func randomWords(random *rand.Rand, length, from, to int) []string {
	text := make([]string, length)
	for i := range text {
		text[i] = fmt.Sprint(from + random.IntN(to-from))
	}
	return text
}

func near(a, b float64) bool { return math.Abs(a-b) < 1e-9 }

func TestRougeLAgreesWithTheTable(t *testing.T) {
	check := func(a, b []string) {
		if got, want := score.RougeL(a, b), naiveRougeL(a, b); !near(got, want) {
			t.Fatalf("RougeL(%v, %v) = %v, want %v", a, b, got, want)
		}
	}
	// Every pair of texts of up to six words from two: a number's binary digits after the first.
	spell := func(n int) []string { return strings.Split(fmt.Sprintf("%b", n), "")[1:] }
	for a := 1; a < 128; a++ {
		for b := 1; b < 128; b++ {
			check(spell(a), spell(b))
		}
	}
	// Longer ones carry from one machine word to the next.
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		vocabulary := 1 + random.IntN(1<<random.IntN(9))
		check(randomWords(random, random.IntN(270), 0, vocabulary), randomWords(random, random.IntN(270), 0, vocabulary))
	}
	if got := score.RougeL(strings.Fields("a b c d"), strings.Fields("a x c d")); got != 0.75 {
		t.Errorf("three words of four give %v", got)
	}
}

func TestSeparationAgreesWithCounting(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	draw := func(shift int) []float64 {
		values := make([]float64, 1+random.IntN(320))
		for i := range values {
			values[i] = float64(shift + random.IntN(100)) // few values, so many ties
		}
		return values
	}
	under := func(values []float64, threshold float64) (n int) {
		for _, value := range values {
			if value < threshold {
				n++
			}
		}
		return n
	}
	for range 100 {
		members, others := draw(0), draw(random.IntN(60))
		wins, found := 0.0, 0
		for _, other := range others {
			wins += float64(under(members, other)+under(members, other+1)) / 2
		}
		for threshold := range 200 {
			if 100*under(others, float64(threshold)) <= len(others) {
				found = under(members, float64(threshold))
			}
		}
		s := score.Separate(members, others)
		if want := wins / float64(len(members)*len(others)); !near(s.AUC(), want) || s.Found(0.01) != found {
			t.Fatalf("AUC %v with %d found, want %v with %d", s.AUC(), s.Found(0.01), want, found)
		}
	}
}

func TestSignTest(t *testing.T) {
	for _, c := range []struct {
		fell, rose int
		want       float64
	}{{0, 0, 1}, {3, 3, 1}, {6, 0, 2.0 / 64}, {1, 9, 22.0 / 1024}, {50_000, 0, 0}} {
		if got := score.SignTest(c.fell, c.rose); !near(got, c.want) {
			t.Errorf("SignTest(%d, %d) = %v, want %v", c.fell, c.rose, got, c.want)
		}
	}
}

func TestBlindSeesOnlyARealDifference(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	texts := func(count, from int) (set [][]string) {
		for range count {
			set = append(set, randomWords(random, 60, from, from+2000))
		}
		return set
	}
	for _, others := range []int{300, 80} {
		if auc := score.Separate(score.Blind(texts(300, 0), texts(others, 0))).AUC(); math.Abs(auc-0.5) > 0.1 {
			t.Errorf("like sets of 300 and %d have an AUC of %v", others, auc)
		}
		if auc := score.Separate(score.Blind(texts(300, 0), texts(others, 500))).AUC(); auc < 0.95 {
			t.Errorf("unlike sets of 300 and %d have an AUC of %v", others, auc)
		}
	}
}
