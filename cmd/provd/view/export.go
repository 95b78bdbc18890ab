package view

import (
	"provd/cmd/provd/terminal"
	"provd/curate/export"
	"provd/privacy"
)

// Exported shows what an export holds, and what each rule removed.
func Exported(p *terminal.Printer, m *export.Manifest) {
	p.Sentence(terminal.Bold, "Exported %s of %s, with %s", terminal.Number(m.Exported.Documents),
		terminal.Count(m.Corpus.Documents, "document"), terminal.Count(m.Exported.Words, "word"))
	var rows [][]any
	for _, file := range m.Files {
		rows = append(rows, []any{file.Name, terminal.Count(file.Documents, "document"), terminal.Bytes(file.Size)})
	}
	p.Table("  ", rows)

	p.Printf("\n%s\n", p.Styled(terminal.Bold, "Left out"))
	rows = [][]any{{"forgotten", terminal.Count(m.Forgotten, "document")}}
	for _, removal := range m.Removed {
		rows = append(rows, []any{removal.Rule, terminal.Count(removal.Documents, "document"), terminal.Count(removal.Words, "word")})
	}
	p.Table("  ", rows)

	if m.Settings.MaskPersonal {
		var counts []string
		for _, kind := range privacy.Kinds() {
			counts = append(counts, string(kind)+" "+terminal.Number(m.Masked[kind]))
		}
		p.Printf("Masked: %s\n", joined(counts...))
	}
	if m.Settings.Goldfish > 0 {
		p.Printf("Goldfish: %s to leave out of the loss\n", terminal.Count(m.GoldfishWords, "word"))
	}
	if b := m.Settings.Benchmark; b != nil && b.TooShort > 0 {
		p.Printf("Not looked for: %s of the benchmark, too short to tell from chance\n", terminal.Count(b.TooShort, "record"))
	}
}
