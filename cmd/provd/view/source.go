package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"provd/api/evidence"
	"provd/attribution"
	"provd/cmd/provd/terminal"
	"provd/document"
)

const (
	// passageKept is how many code points stay at each end of a long passage.
	passageKept = 240
	// valueWidth bounds a value of metadata, which a corpus can make any length.
	valueWidth = 200
	labelWidth = len("Confidence  ")
	margin     = "    "
)

// source shows the source at an index of the result.
func source(p *terminal.Printer, trace *Trace, index int) {
	s := &trace.Result.Sources[index]
	style := sourceStyle(index)
	p.Wrap(p.Styled(style.And(terminal.Bold), fmt.Sprintf("[%d]", index+1))+" ", margin,
		terminal.Span{Text: clip(cmp.Or(s.Title, s.ID)), Style: terminal.Bold})
	metadata(p, &s.Meta)
	field(p, "Confidence", plain(fmt.Sprintf("%s, for %s of the text", terminal.Percent(s.Confidence), terminal.Percent(s.Share))))
	field(p, "Why", plain(why(&s.Evidence)))
	copies(p, s, trace.limit(len(s.Copies), maxCopies))

	matches := slices.Clone(s.Matches)
	slices.SortStableFunc(matches, func(a, b attribution.Match) int { return cmp.Compare(b.Words, a.Words) })
	matches = matches[:trace.limit(len(matches), maxPassages)]
	slices.SortFunc(matches, func(a, b attribution.Match) int { return cmp.Compare(a.Start, b.Start) })
	for i := range matches {
		passage(p, &matches[i], style, trace.Full)
	}
	if hidden := len(s.Matches) - len(matches); hidden > 0 {
		field(p, "", terminal.Span{Text: "and " + terminal.Count(hidden, "shorter passage"), Style: terminal.Dim})
	}
}

// metadata shows who published a document, where, and on what terms.
func metadata(p *terminal.Printer, meta *document.Meta) {
	if published := joined(clip(meta.Publisher), clip(meta.Author), meta.Date); published != "" {
		field(p, "Published", plain(published))
	}
	field(p, "Licence", licence(meta)...)
	// A link is never wrapped, so that it can be clicked.
	if meta.URL != "" {
		p.Printf("%s%s\n", label(p, "Link"), p.Styled(terminal.Underline, meta.URL))
	} else if meta.File != "" {
		p.Printf("%s%s\n", label(p, "File"), place(meta))
	}
	if meta.Title != "" && (meta.URL != "" || meta.ID != meta.File) {
		field(p, "Id", plain(clip(meta.ID)))
	}
}

func place(meta *document.Meta) string {
	if meta.Line > 1 {
		return fmt.Sprintf("%s:%d", meta.File, meta.Line)
	}
	return meta.File
}

func licence(meta *document.Meta) []terminal.Span {
	style := terminal.Red
	switch meta.Tier {
	case document.PublicDomain, document.Permissive:
		style = terminal.Green
	case document.Attribution, document.ShareAlike:
		style = terminal.Yellow
	}
	return []terminal.Span{plain(cmp.Or(clip(meta.License), "none stated") + " "), {Text: "(" + string(meta.Tier) + ")", Style: style}}
}

func why(figures *attribution.Evidence) string {
	reasons := []string{fmt.Sprintf("%s shared, up to %s in a row",
		terminal.Count(figures.SharedWords, "word"), terminal.Number(figures.LongestRun))}
	if figures.CodeTokens > 0 {
		reasons[0] = terminal.Count(figures.CodeTokens, "token") + " of code the same but for their names; " + reasons[0]
	}
	if len(figures.RareWords) > 0 {
		reasons = append(reasons, "the rarest are "+clip(strings.Join(figures.RareWords, ", ")))
	}
	if figures.Similarity != 0 {
		reasons = append(reasons, fmt.Sprintf("similarity of meaning %.2f", figures.Similarity))
	}
	return strings.Join(reasons, "; ")
}

func copies(p *terminal.Printer, s *attribution.Source, shown int) {
	if s.CopiesTotal == 0 {
		return
	}
	summary := "also in " + terminal.Count(s.CopiesTotal, "other document")
	if s.OriginUncertain {
		summary += "; which came first cannot be told"
	}
	field(p, "Copies", plain(summary))
	for _, other := range s.Copies[:shown] {
		p.Printf("%s%s\n", label(p, ""), p.Styled(terminal.Dim, joined(cmp.Or(other.URL, other.ID), other.Date)))
	}
}

func passage(p *terminal.Printer, match *attribution.Match, style terminal.Style, full bool) {
	note := fmt.Sprintf("characters %s to %s, %s", terminal.Number(match.SourceStart), terminal.Number(match.SourceEnd), evidence.Manner(match.Kind))
	if match.Quoted {
		note += "; the source itself quotes it"
	}
	field(p, "Passage", plain(note))
	text := []rune(strings.Join(strings.Fields(match.SourceText), " "))
	kept := passageKept
	if full {
		kept = len(text)
	}
	bar := label(p, "") + p.Styled(style, "│") + " "
	p.Wrap(bar, bar, abridge(text, kept, kept, "")...)
}

func field(p *terminal.Printer, name string, value ...terminal.Span) {
	p.Wrap(label(p, name), label(p, ""), value...)
}

func label(p *terminal.Printer, name string) terminal.Text {
	return margin + p.Styled(terminal.Dim, name) + terminal.Text(strings.Repeat(" ", labelWidth-len(name)))
}

func plain(text string) terminal.Span { return terminal.Span{Text: text} }

// clip makes a value of metadata one line of bounded length.
func clip(value string) string { return string(terminal.Shorten(value, valueWidth)) }

func joined(values ...string) string {
	return strings.Join(slices.DeleteFunc(values, func(value string) bool { return value == "" }), " · ")
}
