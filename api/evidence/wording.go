package evidence

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"provd/attribution"
	"provd/cite"
	"provd/report"
)

const (
	// nearlyAll is the coverage from which only a heading or a closing line is left over.
	nearlyAll = 0.95
	// prevails is the part of the matches from which their kind speaks for them all.
	prevails = 0.85
	// sure is the confidence under which a headline says "probably".
	sure = 0.9
	// headlineTitle is the code points of a title that fit in a headline.
	headlineTitle = 80
)

func headline(result *attribution.Result) string {
	switch {
	case len(result.Sources) > 0:
		return claim(result)
	case slices.ContainsFunc(result.Related, func(related attribution.Related) bool { return related.InPrompt }):
		return "No source found beyond what the prompt supplied."
	case result.Verdict == attribution.Common:
		return "No source found: only common wording matches."
	}
	return "No source found."
}

// claim is no stronger than its least sure source.
func claim(result *attribution.Result) string {
	how, part := prevailing(result.Sources)
	extent := "Part of this text is "
	if covered := part * result.Coverage; covered >= nearlyAll {
		extent = "This text is "
	} else if covered > 0.5 {
		extent = "Most of this text is "
	}
	if slices.ContainsFunc(result.Sources, func(source attribution.Source) bool { return source.Confidence < sure }) {
		how = "probably " + how
	}
	from := counted(len(result.Sources), "source")
	if len(result.Sources) == 1 {
		// The isolates keep a right-to-left title from reordering the sentence.
		from = "“\u2068" + report.Shorten(cite.Title(&result.Sources[0].Meta), headlineTitle) + "\u2069”"
	}
	return extent + how + " from " + from + "."
}

// prevailing says how the matches follow their sources, and of what part of them that is true.
func prevailing(sources []attribution.Source) (string, float64) {
	lengths, total := map[attribution.Kind]float64{}, 0.0
	for _, source := range sources {
		for _, match := range source.Matches {
			lengths[match.Kind] += float64(match.End - match.Start)
			total += float64(match.End - match.Start)
		}
	}
	for kind, length := range lengths {
		if length >= prevails*total {
			return Manner(kind), length / total
		}
	}
	if copied := total - lengths[attribution.Paraphrase]; copied >= prevails*total {
		return "copied", copied / total
	}
	return "copied or paraphrased", 1
}

// Manner says how a kind of match follows its source, as in "it is …".
func Manner(kind attribution.Kind) string {
	switch kind {
	case attribution.Verbatim:
		return "copied word for word"
	case attribution.NearVerbatim:
		return "copied with small changes"
	default:
		return "paraphrased"
	}
}

func searched(corpus Corpus, embeddings bool) string {
	where, limit := "that you supplied", "Nothing else was searched."
	if corpus.Name != "" {
		where, limit = "in “"+corpus.Name+"”", "provd knows only what was added to this corpus: not the web, and not a model's training data."
	}
	how := "by wording and by meaning"
	if !embeddings {
		how = "by wording alone, so a free paraphrase may be missed"
	}
	return fmt.Sprintf("Searched %s (%s) %s, %s. %s", counted(corpus.Documents, "document"), counted(int(corpus.Words), "word"), where, how, limit)
}

func why(evidence *attribution.Evidence) string {
	sentence := fmt.Sprintf("They share %s, up to %s in a row.", counted(evidence.SharedWords, "word"), report.Count(evidence.LongestRun))
	if evidence.CodeTokens > 0 {
		sentence = fmt.Sprintf("%s of code are the same but for their names. %s", counted(evidence.CodeTokens, "token"), sentence)
	}
	if len(evidence.RareWords) > 0 {
		sentence += " Among the rarest: " + strings.Join(evidence.RareWords, ", ") + "."
	}
	return sentence
}

func whyNot(related *attribution.Related) string {
	switch {
	case related.InPrompt:
		return "It matches only what the prompt supplied."
	case related.Background:
		return "It is background text, which is never credited."
	}
	return "It is similar, but the confidence is only " + confidence(related.Confidence) + "."
}

func counted(n int, noun string) string {
	return report.Count(n) + " " + english.PluralWord(n, noun, "")
}
