package attribution

import (
	"math"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"provd/embedding"
	"provd/words"
)

// A small corpus cannot tell common words from rare ones. These are roughly the
// commonest Chinese characters, and the common English words that are too long
// for their length to give them away.
const (
	commonHan = "的一是不了在人有我他这个们中来上大为和国地到以说时要就出会可也你对生能而子那得于着下自之年过发后作里用道行所然家种事成方多经么去法学如都同现当没动面起看定天分还进好小部其些主样理心她本前开但因只从想实" +
		"日军者意无力它与长把机十民第公此已工使情明性知全三又关点正业外将两高间由问很最重并物手应战向头文体政美相见被利什二等产或新己制身果加西月话合回特代内信表化老给世位次度门任常先海通教儿原东声提立及比员解水名真论处走义各入几口认条平系气题活更别打女变四神总何电数安少报才结反受目太量再感建务做接必场件计管期市直资命山金指许统区保至队形社便空决治展马科司五基眼书非则听白却界达光放强即像难且权思王完设式色路记南品住告类求据程北边死张该交规万取望觉术领共确传师观清今切院让识候带导争运笑飞风步改收根干造言联持组每济车亲极林服快办议往元士证近失转夫令准布始怎呢存未远叫台单影具字爱击流备兵连调深商算质团集百需价花早晚"
	commonEnglish = "that with this from have they which were their there been would about when more will what other some them than into could only also " +
		"these after first most many such should because between through during before while where those being people however without under " +
		"over even very often still both each well much made make used including around against another years time important different something"
)

var commonRanks = sync.OnceValue(func() map[string]int {
	ranks := map[string]int{}
	for _, list := range [][]string{strings.Split(commonHan, ""), strings.Fields(commonEnglish)} {
		for rank, word := range list {
			ranks[word] = rank + 1
		}
	}
	return ranks
})

// prior guesses how often a word occurs without a corpus: by Zipf's law where its
// rank is known, and otherwise from its length or script.
func prior(model *embedding.Model, key string) float32 {
	if words.Unspaced(key) {
		if first, _ := utf8.DecodeRuneInString(key); !unicode.Is(unicode.Han, first) {
			return 1.0 / 60 // a syllabary or an alphabet
		}
		if rank := commonRanks()[key]; rank > 0 {
			return 0.8 / float32(rank+40)
		}
		return 1.0 / 1500
	}
	letters := utf8.RuneCountInString(key)
	if model != nil {
		if rank := model.Rank(key); rank > 0 {
			return 0.1 / float32(rank+2) / (1 + float32(rank)/8000)
		}
		if letters == len(key) {
			letters += 3 // not a common English word, but it may be common in its own language
		}
	} else if rank := commonRanks()[key]; rank > 0 {
		return 0.06 / float32(rank+8)
	}
	return float32(math.Exp2(-min(17, 4.5+1.5*float64(letters))))
}
