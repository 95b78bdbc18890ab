package view

import (
	"strings"

	"provd/cmd/provd/terminal"
	"provd/index"
)

// Verify shows that a database is sound, or what is wrong with it.
func Verify(p *terminal.Printer, report index.VerifyReport) {
	if report.OK {
		p.Printf("%s %s in %s, %s checked.\n", p.Styled(terminal.Green, "OK:"),
			terminal.Count(report.Documents, "document"), terminal.Count(report.Segments, "segment"), terminal.Bytes(report.Bytes))
		return
	}
	for _, problem := range report.Problems {
		p.Printf("%s %s\n", p.Styled(terminal.Red, "Damaged:"), problem.File)
		field(p, "Problem", plain(strings.TrimPrefix(problem.Error, problem.File+": ")))
		field(p, "Remedy", plain(problem.Remedy))
	}
}

// Compact shows what a compaction saved.
func Compact(p *terminal.Printer, receipt index.CompactReceipt) {
	if receipt.BytesBefore == 0 { // a cluster does not know its size
		p.Printf("Compacted %s.\n", terminal.Count(receipt.Documents, "document"))
		return
	}
	p.Printf("Compacted %s (%s) into %s (%s).\n",
		terminal.Count(receipt.SegmentsBefore, "segment"), terminal.Bytes(receipt.BytesBefore),
		terminal.Number(receipt.SegmentsAfter), terminal.Bytes(receipt.BytesAfter))
}

// Backup shows where a backup went.
func Backup(p *terminal.Printer, receipt index.BackupReceipt) {
	p.Printf("Copied %s (%s) to %s, and verified the copy.\n",
		terminal.Count(receipt.Documents, "document"), terminal.Bytes(receipt.Bytes), receipt.Folder)
}

// Reindex shows what was rebuilt.
func Reindex(p *terminal.Printer, receipt index.ReindexReceipt) {
	p.Printf("Reindexed %s.\n", terminal.Count(receipt.Documents, "document"))
	if receipt.Embedded > 0 {
		p.Printf("Embedded %s with %s.\n", terminal.Count(receipt.Embedded, "document"), receipt.Model.Name)
	}
	if !receipt.Embeddings {
		p.Printf("Vectors are still missing: run it again when the embedding model is at hand.\n")
	}
}
