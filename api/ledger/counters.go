package ledger

import (
	"context"
	"fmt"
	"iter"
	"strconv"
	"strings"
	"time"
)

// counter is one stored number: the words or the outputs of a row.
type counter struct {
	row
	stateKey string
	use      Use
}

// counters yields at least the counters of the given documents, or all of them
// if keys is nil. A Scan returns its items at once, so many documents are read
// a sixteenth at a time, by the first digit of their key.
func (l *Ledger) counters(ctx context.Context, keys []string) iter.Seq2[counter, error] {
	prefixes := strings.Split("0123456789abcdef", "")
	if keys != nil && len(keys) <= len(prefixes) {
		prefixes = keys
	}
	return func(yield func(counter, error) bool) {
		for _, prefix := range prefixes {
			items, err := l.db.State().Scan(ctx, statePrefix+prefix)
			if err != nil {
				yield(counter{}, err)
				return
			}
			for _, item := range items {
				if !yield(parseCounter(item.Key, string(item.Value))) {
					return
				}
			}
		}
	}
}

func parseCounter(stateKey, value string) (counter, error) {
	parts := strings.Split(strings.TrimPrefix(stateKey, statePrefix), "/")
	n, err := strconv.ParseInt(value, 10, 64)
	if err != nil || len(parts) != 3 || len(parts[1]) != len(time.DateOnly) {
		return counter{}, fmt.Errorf("the ledger's entry %s is damaged", stateKey)
	}
	parsed := counter{row: row{key: parts[0], day: parts[1]}, stateKey: stateKey}
	if parts[2] == wordsCounter {
		parsed.use.Words = n
	} else {
		parsed.use.Outputs = n
	}
	return parsed, nil
}
