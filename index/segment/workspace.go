package segment

import (
	"slices"
	"sync"

	"provd/index/candidate"
)

// workspace is the memory that a query borrows, so that it allocates little.
type workspace struct {
	phrase    phrase
	positions []uint32
	grams     []grams
	distances []uint16
	ballot    ballot
	overlap   candidate.Overlap
	ids       []uint32
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

func takeWorkspace() *workspace { return workspaces.Get().(*workspace) }

func (w *workspace) release() { workspaces.Put(w) }

// A place is a position in one part of a set, with a score.
type place struct {
	part     int
	position uint32
	score    float32
}

// podium keeps the best few places, best first; of equals, the first offered.
type podium struct {
	places []place
	// bar is the score to beat.
	bar float32
}

func newPodium(size int) *podium { return &podium{places: make([]place, 0, size)} }

func (p *podium) offer(next place) {
	if next.score <= p.bar {
		return
	}
	at := len(p.places)
	for at > 0 && p.places[at-1].score < next.score {
		at--
	}
	p.places = slices.Insert(p.places[:min(len(p.places), cap(p.places)-1)], at, next)
	if len(p.places) == cap(p.places) {
		p.bar = p.places[len(p.places)-1].score
	}
}
