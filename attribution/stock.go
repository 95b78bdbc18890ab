package attribution

import (
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"provd/words"
)

// minStockWords is the length from which a sequence is recited and not written.
const minStockWords = 6

var stockSequences = sync.OnceValue(func() map[string]string {
	next := map[string]string{}
	for _, sequence := range []string{
		"zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty",
		"first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth",
		"january february march april may june july august september october november december",
		"jan feb mar apr may jun jul aug sep oct nov dec",
		"monday tuesday wednesday thursday friday saturday sunday monday",
		"i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx",
	} {
		items := strings.Fields(sequence)
		for i, item := range items[1:] {
			next[items[i]] += " " + item + " "
		}
	}
	return next
})

// stockStretches finds counting, alphabets, calendars and one word repeated.
func stockStretches(keys []string) (found []stretch) {
	for from, to := 0, 1; to <= len(keys); to++ {
		if to < len(keys) && follows(keys[max(from, to-2):to], keys[to]) {
			continue
		}
		if to-from >= minStockWords {
			found = append(found, stretch{from, to})
		}
		from = to
	}
	return found
}

// follows reports whether a word is the obvious one after the one or two before it.
func follows(before []string, word string) bool {
	last := before[len(before)-1]
	if word == last {
		return true
	}
	if word[0] <= '9' && last[0] <= '9' {
		a, errA := strconv.Atoi(before[0])
		b, errB := strconv.Atoi(last)
		c, errC := strconv.Atoi(word)
		return errA == nil && errB == nil && errC == nil && (len(before) == 1 || c-b == b-a)
	}
	if r, size := utf8.DecodeRuneInString(last); size == len(last) && !words.Unspaced(last) && word == string(r+1) {
		return true
	}
	next, ok := stockSequences()[last]
	return ok && strings.Contains(next, " "+word+" ")
}
