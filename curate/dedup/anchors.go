package dedup

import (
	"cmp"
	"context"
	"slices"

	"provd/curate/shingle"
)

const (
	// PassageWords is the length from which repeated text is a repeated passage.
	PassageWords = 50
	// anchorWords is long enough that few anchors meet by chance, and short
	// enough that many windows share one.
	anchorWords = 16
	// anchorChoices is how many runs of anchorWords a window holds.
	anchorChoices = PassageWords - anchorWords + 1

	// Text is boilerplate in a document if boilerplateHolders others hold it that
	// are each boilerplateRatio times as long: there it is a part, not the work.
	boilerplateHolders = 3
	boilerplateRatio   = 1.5
)

// A window is PassageWords words, named by its first. An anchor stands for the
// consecutive windows of a document whose least run of anchorWords has the same
// hash. Equal windows have equal anchors, so grouping anchors, about one for
// every 18 words, brings together every repeated window and little else.
type anchor struct {
	hash, doc, first, windows int32
}

func anchorsOf(doc int32, list []shingle.Word) []anchor {
	if len(list) < PassageWords {
		return nil
	}
	hashes := shingle.Append(nil, list, anchorWords)
	windows := len(list) - PassageWords + 1
	anchors := make([]anchor, 0, 3*windows/anchorChoices+1)
	for first := 0; first < windows; {
		least, at := hashes[first], first
		for i, hash := range hashes[first : first+anchorChoices] {
			if hash <= least {
				least, at = hash, first+i
			}
		}
		end := first + 1
		for end <= at && end < windows && hashes[end+anchorChoices-1] >= least {
			end++
		}
		anchors = append(anchors, anchor{int32(least), doc, int32(first), int32(end - first)})
		first = end
	}
	return anchors
}

// anchorTable keeps anchors in shards that sort within a core's cache.
type anchorTable [1 << 10][]anchor

func (t *anchorTable) add(anchors []anchor) {
	for _, a := range anchors {
		shard := &t[uint32(a.hash)%uint32(len(t))]
		*shard = append(*shard, a)
	}
}

// shared returns the groups of equal anchors that span several documents, each
// in order of document and window.
func (t *anchorTable) shared(ctx context.Context) ([][]anchor, error) {
	groups, err := inParallel(ctx, t[:], func(shard []anchor) (groups [][]anchor, _ error) {
		slices.SortFunc(shard, func(a, b anchor) int {
			if a.hash != b.hash {
				return cmp.Compare(a.hash, b.hash)
			}
			return cmp.Or(cmp.Compare(a.doc, b.doc), cmp.Compare(a.first, b.first))
		})
		for start, end := 0, 0; start < len(shard); start = end {
			for end < len(shard) && shard[end].hash == shard[start].hash {
				end++
			}
			if shard[start].doc != shard[end-1].doc {
				groups = append(groups, shard[start:end])
			}
		}
		return groups, nil
	})
	return slices.Concat(groups...), err
}

// measureBoilerplate takes each anchor for as many words as it has windows.
func (s *Survey) measureBoilerplate() {
	var lengths []int
	for _, group := range s.shared {
		lengths = lengths[:0]
		for i, a := range group {
			if i == 0 || a.doc != group[i-1].doc {
				lengths = append(lengths, len(s.docs[a.doc].words))
			}
		}
		if len(lengths) <= boilerplateHolders {
			continue
		}
		slices.Sort(lengths)
		longest := int(float64(lengths[len(lengths)-boilerplateHolders]) / boilerplateRatio)
		for _, a := range group {
			if doc := &s.docs[a.doc]; len(doc.words) <= longest {
				doc.boilerplate += int(a.windows)
			}
		}
	}
}
