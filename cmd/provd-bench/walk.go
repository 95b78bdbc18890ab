package main

import (
	"math/rand/v2"
	"strings"

	"provd/words"
)

const (
	// poolWords is how much neighbouring text a walk draws on: enough for
	// variety, and little enough to keep to one genre and language.
	poolWords = 500_000
	// restartEvery bounds the mean run of copied words, even in a pool that is
	// all copies of one text.
	restartEvery = 8
	// coinEvery is how seldom a word that the pool has once is respelled as a
	// new one. About 4% of a pool's words are such, so 500 million words gain
	// about a million new ones, as Heaps' law expects.
	coinEvery = 16
)

// walk writes new text with the words and word pairs of a pool of real text: a
// Markov chain of the first order, whose vocabulary keeps growing.
type walk struct {
	random *rand.Rand
	pool   []token
	ids    map[string]int32
	// places lists where each word stands in the pool.
	places [][]int32
}

// token is a word as written, and the gap that follows it.
type token struct {
	word, gap string
	id        int32
	unspaced  bool
}

func newWalk() *walk {
	return &walk{random: rand.New(rand.NewPCG(3, 3)), ids: map[string]int32{}}
}

func (w *walk) learn(text *words.Text) {
	for i, key := range text.Keys {
		id, known := w.ids[key]
		if !known {
			id = int32(len(w.places))
			w.ids[key], w.places = id, append(w.places, nil)
		}
		w.places[id] = append(w.places[id], int32(len(w.pool)))
		next := token{word: text.Word(i), gap: text.Gap(i + 1), id: id, unspaced: words.Unspaced(key)}
		if next.gap == "" && !next.unspaced {
			next.gap = " "
		}
		w.pool = append(w.pool, next)
	}
}

func (w *walk) full() bool { return len(w.pool) >= poolWords }

func (w *walk) forget() {
	w.pool, w.places = w.pool[:0], nil
	clear(w.ids)
}

// text returns a number of words, or "" if the pool is empty.
func (w *walk) text(length int) string {
	var text strings.Builder
	at := len(w.pool)
	for i := 0; i < length && len(w.pool) > 0; i++ {
		if at == len(w.pool) || w.random.IntN(restartEvery) == 0 {
			at = w.random.IntN(len(w.pool))
		}
		current := &w.pool[at]
		text.WriteString(current.word)
		places := w.places[current.id]
		if len(places) == 1 && !current.unspaced && w.random.IntN(coinEvery) == 0 {
			text.WriteByte("aeiou"[w.random.IntN(5)])
			text.WriteByte("dklmnrst"[w.random.IntN(8)])
		}
		at = int(places[w.random.IntN(len(places))])
		text.WriteString(w.pool[at].gap)
		at++
	}
	return text.String()
}
