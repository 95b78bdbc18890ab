package attribution

import (
	"github.com/zeebo/xxh3"

	"provd/attribution/align"
	"provd/words"
)

const (
	// echoWords consecutive words of the prompt are an echo of it.
	echoWords = 4
	// echoGap is the most words between two echoes that are taken for an edit of the prompt.
	echoGap = 3
)

// prompt is what the user supplied.
type prompt struct {
	stems map[uint32]bool
	grams map[uint64]bool
}

func readPrompt(raw string) *prompt {
	text := words.Split(raw)
	if len(text.Keys) == 0 {
		return nil
	}
	text.Unmask()
	p := &prompt{map[uint32]bool{}, map[uint64]bool{}}
	for i, key := range text.Keys {
		p.stems[align.Stem(key)] = true
		if i+echoWords <= len(text.Keys) {
			p.grams[hashWords(text.Keys[i:i+echoWords])] = true
		}
	}
	return p
}

func hashWords(keys []string) (hash uint64) {
	for _, key := range keys {
		hash = xxh3.HashStringSeed(key, hash)
	}
	return hash
}

// muteEchoes mutes what the window repeats of the prompt, and marks its other words that the prompt has.
func (w *window) muteEchoes() {
	end := -echoGap - 1
	for i, key := range w.Keys {
		w.hinted[i] = w.hinted[i] || w.prompt.stems[align.Stem(key)]
		if i+echoWords <= len(w.Keys) && w.prompt.grams[hashWords(w.Keys[i:i+echoWords])] {
			echo := stretch{i, i + echoWords}
			if i-end <= echoGap {
				echo.from = min(i, end)
			}
			w.mute(echo)
			end = echo.to
		}
	}
}
