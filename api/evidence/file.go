package evidence

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"provd/report"
)

// Statement is what the person who made a file says of the output. provd cannot check it.
type Statement struct {
	Model string `json:"model,omitempty" maxLength:"1000" doc:"The model that wrote the text."`
	When  string `json:"when,omitempty" maxLength:"1000" doc:"When it did, in any words."`
	Note  string `json:"note,omitempty" maxLength:"100000" doc:"Anything else that a reader should know."`
}

// File is the evidence for one text: self-contained, printable HTML. It holds no
// clock time, so the same trace gives the same bytes.
type File struct {
	Account
	Statement
	Prompt  string
	Version string
	// Flags are those of "provd attribute" that name the corpus or narrow the sources.
	Flags []string
}

// Write renders the file.
func (f *File) Write(w io.Writer) error {
	return report.Page{Title: "Evidence of overlap", Lead: f.Headline, Sections: []report.Section{
		{Title: "Finding", Blocks: f.finding()},
		{Title: "The output", Blocks: f.output()},
		{Title: "Sources", Blocks: f.sources()},
		{Title: "Passages side by side", Blocks: f.passages()},
		{Title: "Similar, but not claimed", Blocks: f.related()},
		{Title: "Checking this finding", Blocks: f.reproduction()},
	}}.Write(w)
}

func (f *File) finding() []report.Block {
	if len(f.Sources) == 0 {
		return []report.Block{report.Paragraph(f.Searched)}
	}
	words, longest := 0, 0
	for _, source := range f.Sources {
		longest = max(longest, source.Evidence.LongestRun)
		for _, match := range source.Matches {
			words += match.Words
		}
	}
	return []report.Block{report.Figures{
		{Value: report.Percent(f.Coverage), Label: "of the output is matched"},
		{Value: report.Count(words), Label: "words in matching passages"},
		{Value: report.Count(longest), Label: "identical words in a row"},
		{Value: confidence(f.Sources[0].Confidence), Label: "confidence in the first source"},
	}, report.Paragraph(f.Searched)}
}

func (f *File) output() (blocks []report.Block) {
	if f.Statement != (Statement{}) || f.Prompt != "" {
		blocks = append(blocks,
			report.Facts{fact("Model", f.Model), fact("When", f.When), fact("Prompt", f.Prompt), fact("Note", f.Note)},
			report.Note("The lines above are stated by whoever made this file, and provd has not checked them. Wording that is in the prompt is credited to no source."))
	}
	text := make(report.Marked, len(f.Pieces))
	for i, piece := range f.Pieces {
		text[i].Text = piece.Text
		if piece.Passage != nil {
			text[i].Marked, text[i].Label = true, strconv.Itoa(piece.Passage.Source+1)
		}
	}
	return append(blocks, text)
}

func (f *File) related() []report.Block {
	if len(f.Related) == 0 {
		return nil
	}
	table := report.Table{Headers: []string{"Document", "Why it is not claimed"}}
	for _, related := range f.Related {
		table.Rows = append(table.Rows, []report.Cell{{Text: related.Name, Link: related.URL, Detail: related.Publisher}, {Text: related.Reason}})
	}
	return []report.Block{table}
}

func (f *File) reproduction() []report.Block {
	command := append([]string{"provd", "attribute", "--file", "output.txt"}, f.Flags...)
	saved := "Save the output as output.txt, without the numbers of its sources"
	if f.Prompt != "" {
		command, saved = append(command, "--prompt-file", "prompt.txt"), saved+", and the prompt as prompt.txt"
	}
	same, caveat := "a corpus of this fingerprint", ""
	if f.Corpus.Name == "" {
		same, caveat = "the same files", "It covers ids, and so may differ if the files are in another folder."
	}
	hash := sha256.New()
	for _, piece := range f.Pieces {
		hash.Write([]byte(piece.Text))
	}
	return []report.Block{
		report.Paragraph(saved + ". With this version of provd and " + same + ", the command gives the same finding."),
		report.Facts{
			{Name: "Command", Cell: report.Cell{Text: shellescape.QuoteCommand(command), Code: true}},
			fact("provd", f.Version),
			fact("Corpus", cmp.Or(f.Corpus.Name, "Files supplied for this check")),
			{Name: "Corpus fingerprint", Cell: report.Cell{Text: f.Corpus.Fingerprint, Detail: caveat, Code: true}},
			{Name: "Output's SHA-256", Cell: report.Cell{Text: fmt.Sprintf("%x", hash.Sum(nil)), Code: true}},
		},
	}
}

func fact(name, text string) report.Fact {
	return report.Fact{Name: name, Cell: report.Cell{Text: strings.TrimSpace(text)}}
}

// confidence writes an estimate, which is never a certainty.
func confidence(probability float64) string {
	if probability > 0.99 {
		return "over 99%"
	}
	return fmt.Sprintf("%.0f%%", 100*probability)
}
