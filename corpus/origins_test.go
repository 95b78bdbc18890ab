package corpus_test

import (
	"testing"

	"provd/corpus"
	"provd/document"
)

func TestChooseOrigin(t *testing.T) {
	doc := func(id, date string, words int) corpus.Contender {
		return corpus.Contender{Meta: &document.Meta{ID: id, Date: date}, Words: words}
	}
	work, quoting, wire := doc("work", "", 100), doc("quoting", "", 50), doc("wire", "", 900)
	work.Contained, quoting.Quoted, wire.Meta.Background = true, true, true
	for name, c := range map[string]struct {
		contenders []corpus.Contender
		want       string
		uncertain  bool
	}{
		"earliest":                 {[]corpus.Contender{doc("a", "2020", 10), doc("b", "2019-05", 900)}, "b", false},
		"dates too coarse to tell": {[]corpus.Contender{doc("b", "2019", 10), doc("a", "2019-05", 10)}, "a", true},
		"the work, not its host":   {[]corpus.Contender{doc("a", "2020", 500), work}, "work", false},
		"not the one that quotes":  {[]corpus.Contender{quoting, doc("z", "", 5000)}, "z", false},
		"background":               {[]corpus.Contender{doc("a", "2020", 10), wire}, "wire", false},
		"dated before undated":     {[]corpus.Contender{doc("a", "", 500), doc("b", "2020", 500)}, "b", true},
	} {
		if got, uncertain := corpus.ChooseOrigin(c.contenders); c.contenders[got].Meta.ID != c.want || uncertain != c.uncertain {
			t.Errorf("%s: got %s, uncertain %v", name, c.contenders[got].Meta.ID, uncertain)
		}
	}
}
