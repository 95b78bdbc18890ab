package report

import "provd/words"

// Comparison shows a text and its source side by side, with the words that only
// one of them has marked. It shows both whole: Shorten and mask them first.
type Comparison struct {
	// Caption says what is compared, such as the kind of match and its confidence.
	Caption                string
	TextLabel, SourceLabel Cell
	Text, Source           string
	// Unmarked marks nothing, as when one side is not whole.
	Unmarked bool
}

func (b Comparison) view() (string, any) {
	text, source := Marked{{Text: b.Text}}, Marked{{Text: b.Source}}
	if !b.Unmarked {
		text, source = Differences(b.Text, b.Source)
	}
	return "comparison", struct {
		Comparison
		TextPieces, SourcePieces Marked
	}{b, text, source}
}

// Differences cuts two texts into pieces, and marks the words outside their
// longest common subsequence. Case and punctuation are no difference.
func Differences(a, b string) (Marked, Marked) {
	left, right := words.Split(a), words.Split(b)
	sharedLeft, sharedRight := sharedWords(left.Keys, right.Keys)
	return markUnshared(left, sharedLeft), markUnshared(right, sharedRight)
}

// alignWindow is how many words are aligned at once. Longer texts are aligned
// window by window, so that time grows only with their length.
const alignWindow = 600

func sharedWords(a, b []string) (inA, inB []bool) {
	inA, inB = make([]bool, len(a)), make([]bool, len(b))
	for i, j := 0, 0; i < len(a) && j < len(b); {
		x, y := a[i:min(len(a), i+alignWindow)], b[j:min(len(b), j+alignWindow)]
		lengths := suffixLengths(x, y)
		// The far half of a window is aligned again with what follows it.
		reach := alignWindow / 2
		if i+len(x) == len(a) && j+len(y) == len(b) {
			reach = alignWindow
		}
		p, q := 0, 0
		for p < min(len(x), reach) && q < min(len(y), reach) {
			skipX, skipY := lengths[p+1][q], lengths[p][q+1]
			switch {
			case x[p] == y[q]:
				inA[i+p], inB[j+q] = true, true
				p, q = p+1, q+1
			case skipX > skipY || skipX == skipY && p <= q:
				p++
			default:
				q++
			}
		}
		i, j = i+p, j+q
	}
	return inA, inB
}

// suffixLengths gives the length of the longest common subsequence of x[p:] and y[q:].
func suffixLengths(x, y []string) [][]uint16 {
	lengths := make([][]uint16, len(x)+1)
	for p := len(x); p >= 0; p-- {
		lengths[p] = make([]uint16, len(y)+1)
		for q := len(y) - 1; q >= 0 && p < len(x); q-- {
			if x[p] == y[q] {
				lengths[p][q] = lengths[p+1][q+1] + 1
			} else {
				lengths[p][q] = max(lengths[p+1][q], lengths[p][q+1])
			}
		}
	}
	return lengths
}

func markUnshared(text *words.Text, shared []bool) Marked {
	var pieces Marked
	done := 0
	for i := 0; i < len(shared); i++ {
		if shared[i] {
			continue
		}
		start := max(done, int(text.Spans[i].Start))
		for i+1 < len(shared) && !shared[i+1] {
			i++
		}
		end := max(start, int(text.Spans[i].End))
		pieces = append(pieces, Piece{Text: text.Raw[done:start]}, Piece{Text: text.Raw[start:end], Marked: true})
		done = end
	}
	return append(pieces, Piece{Text: text.Raw[done:]})
}
