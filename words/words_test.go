package words_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"provd/words"
)

func ExampleSplit() {
	fmt.Println(words.Split("**The** ﬁrst CAFÉ—東京, 2nd try").Keys)
	// Output: [the first café 東 京 2nd try]
}

func TestSpellingsOfOneTextAgree(t *testing.T) {
	for plain, others := range map[string][]string{
		"the office café": {"THE **Office** CAFE\u0301!", "the\r\noﬃce “café”", "ｔｈｅ off\u200bice ca\u00adfé 🙂", "thе оffiсе сafé", "ТHЕ OFFICE CAFÉ"},
		"straße":          {"STRASSE", "Straße"},
		"нет молока":      {"НЕТ МОЛОКА", "нeт мoлoкa"},
		"が ガ":             {"か\u3099ｶﾞ"},
		"한글":              {norm.NFD.String("한글")},
	} {
		want := words.Split(plain).Keys
		for _, other := range others {
			if got := words.Split(other).Keys; !slices.Equal(got, want) {
				t.Errorf("%q gives %q, want %q", other, got, want)
			}
		}
	}
}

func TestRealForeignWordsStayForeign(t *testing.T) {
	text := words.Split("Linux с Windows, сор и μm")
	text.Unmask()
	if got, want := strings.Join(text.Keys, " "), "linux с windows сор и μm"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestUnmaskSeesThroughWhollyDisguisedWords(t *testing.T) {
	text := words.Split("thе сор saw а mаn")
	text.Unmask()
	if got, want := strings.Join(text.Keys, " "), "the cop saw a man"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWordsTileTheTextAndStandAlone(t *testing.T) {
	pieces := []string{"a", "Z", "7", " ", ".", "\n", "é", "\u0301", "\u200b", "ß", "İ", "ς", "ﬁ", "о", "ж", "字", "か", "\u3099", "🙂", "\ufe0f", "ก", "\u0e31", "한", "\xff", "™", "½"}
	rapid.Check(t, func(t *rapid.T) {
		raw := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "")
		text := words.Split(raw)
		var rebuilt strings.Builder
		for i, span := range text.CodePoints() {
			rebuilt.WriteString(text.Gap(i))
			if int(span.Start) != utf8.RuneCountInString(rebuilt.String()) {
				t.Fatalf("word %d of %q starts at code point %d", i, raw, span.Start)
			}
			rebuilt.WriteString(text.Word(i))
			for _, alone := range []string{text.Word(i), norm.NFD.String(text.Word(i))} {
				if got := words.Split(alone + "\u200b").Keys; !slices.Equal(got, text.Keys[i:i+1]) {
					t.Fatalf("%q is %q in %q but %q alone", alone, text.Keys[i], raw, got)
				}
			}
		}
		if rebuilt.String()+text.Gap(len(text.Keys)) != raw {
			t.Fatalf("words and gaps do not make up %q", raw)
		}
	})
}
