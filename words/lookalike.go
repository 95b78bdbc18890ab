package words

import (
	"strings"
	"sync"
	"unicode/utf8"
)

// lookalikeGroups lists letters that print alike. The first of each script in a
// group is the one that the others fold to; letters after a slash only fold away.
const lookalikeGroups = "aаα cс/ϲ eе iіι oоο pрρ xхχ yуγ vν/ѵ uυ kκ s/ѕ j/јϳ d/ԁ h/һ l/ӏ q/ԛ w/ԝ " +
	"AАΑ BВΒ CС/Ϲ EЕΕ HНΗ IІΙ/Ӏ KКΚ MМΜ NΝ OОΟ PРΡ TТΤ XХΧ YУΥ/Ү ZΖ S/Ѕ J/Ј Q/Ԛ W/Ԝ"

type twinKey struct {
	letter rune
	script traits
}

var twins = sync.OnceValue(func() map[twinKey]rune {
	table := map[twinKey]rune{}
	for group := range strings.FieldsSeq(lookalikeGroups) {
		targets, rare, _ := strings.Cut(group, "/")
		for _, from := range targets + rare {
			for _, to := range targets {
				table[twinKey{from, scriptOf(to)}] = to
			}
		}
	}
	return table
})

// rewrite spells a word in one script, if each of its letters has a twin there.
func rewrite(word string, script traits) (string, bool) {
	spelled := make([]byte, 0, 2*len(word))
	for _, r := range word {
		if own := classify(r).traits & anyScript; own != 0 && own != script {
			twin, ok := twins()[twinKey{r, script}]
			if !ok {
				return word, false
			}
			r = twin
		}
		spelled = utf8.AppendRune(spelled, r)
	}
	return string(spelled), true
}

func scriptsIn(word string) (scripts traits) {
	for _, r := range word {
		scripts |= classify(r).traits & anyScript
	}
	return scripts
}

// spellings returns the scripts that a word could be written in and look the same.
func spellings(word string) (possible traits) {
	for script := latin; script != 0; script <<= 1 {
		if _, ok := rewrite(word, script); ok {
			possible |= script
		}
	}
	return possible
}

// unmix spells a word of mixed scripts in the first of them that can hold it.
func unmix(word string) string {
	if scripts := scriptsIn(word); scripts&(scripts-1) != 0 {
		if possible := scripts & spellings(word); possible != 0 {
			word, _ = rewrite(word, possible&-possible)
		}
	}
	return word
}

// disguiseReach is how many words around a mixed-script word are suspected too.
const disguiseReach = 8

// Unmask gives the script of their neighbours to words made wholly of look-alike
// letters, such as a Cyrillic "а" in an English sentence. A key alone cannot tell
// those from real foreign words, so it acts only near mixed-script words.
func (t *Text) Unmask() {
	done := 0
	for i := range t.Keys {
		word := t.Word(i)
		if utf8.RuneCountInString(word) == len(word) {
			continue
		}
		if scripts := scriptsIn(word); scripts&(scripts-1) == 0 {
			continue
		}
		script := spellings(compose(word))
		if script == 0 || script&(script-1) != 0 {
			continue
		}
		end := min(len(t.Keys), i+disguiseReach+1)
		for j := max(done, i-disguiseReach); j < end; j++ {
			if spelled, ok := rewrite(compose(t.Word(j)), script); ok {
				t.Keys[j] = fold(spelled)
			}
		}
		done = end
	}
}
