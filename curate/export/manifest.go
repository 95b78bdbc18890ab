package export

import (
	"provd/curate/dedup"
	"provd/document"
	"provd/index"
	"provd/privacy"
)

// Rule is a reason to leave something out.
type Rule string

// The rules, in the order in which they apply.
const (
	OptedOut         Rule = "opted-out"
	ByTier           Rule = "tier"
	ByPublisher      Rule = "publisher"
	ByDomain         Rule = "domain"
	ByDate           Rule = "date"
	BenchmarkOverlap Rule = "benchmark"
	// BarredOrigin is for copies of a work that is opted out, or whose stricter tier is filtered out.
	BarredOrigin     Rule = "barred-origin"
	Duplicates       Rule = "duplicates"
	RepeatedPassages Rule = "repeated-passages"
)

// Manifest accounts for an export. The documents and words of Corpus are those
// of Exported and Removed together: each counts under the first rule that took it.
type Manifest struct {
	// Fingerprint is the corpus's, as index.Stats gives it.
	Fingerprint string   `json:"fingerprint"`
	Settings    Settings `json:"settings"`
	Corpus      Amount   `json:"corpus"`
	// Forgotten documents were erased before, and are in no other figure.
	Forgotten int       `json:"forgotten"`
	Removed   []Removal `json:"removed"`
	// Exported counts words as they were before personal data was masked.
	Exported Amount `json:"exported"`
	// PassagesCut counts the cuts; the Removal for them counts only documents of which nothing was left.
	PassagesCut int `json:"passages_cut"`
	// Masked counts the items of personal data that were replaced.
	Masked        map[privacy.Kind]int `json:"masked"`
	GoldfishWords int64                `json:"goldfish_words"`
	Files         []File               `json:"files"`
}

// Settings are the options that shaped an export.
type Settings struct {
	Format         Format          `json:"format"`
	Tiers          []document.Tier `json:"tiers,omitempty"`
	Publishers     []string        `json:"publishers,omitempty"`
	Domains        []string        `json:"domains,omitempty"`
	Since          string          `json:"since,omitempty"`
	Until          string          `json:"until,omitempty"`
	Benchmark      *Benchmark      `json:"benchmark,omitempty"`
	DropDuplicates dedup.Kind      `json:"drop_duplicates,omitempty"`
	CutRepeats     bool            `json:"cut_repeats,omitempty"`
	MaskPersonal   bool            `json:"mask_personal_data,omitempty"`
	Goldfish       int             `json:"goldfish,omitempty"`
	GoldfishTiers  []document.Tier `json:"goldfish_tiers,omitempty"`
}

// Amount is a number of documents and of words.
type Amount struct {
	Documents int   `json:"documents"`
	Words     int64 `json:"words"`
}

func (a *Amount) add(entry *index.Entry) {
	a.Documents++
	a.Words += int64(entry.Words)
}

// Removal is what one rule took.
type Removal struct {
	Rule Rule `json:"rule"`
	Amount
}

// File is one file of an export.
type File struct {
	// Name leaves out the folder.
	Name      string        `json:"name"`
	Tier      document.Tier `json:"tier,omitempty"`
	Documents int           `json:"documents"`
	Size      int64         `json:"size"`
	SHA256    string        `json:"sha256"`
}

func newManifest(o *Options, snapshot index.Snapshot, forgotten int) *Manifest {
	format, _ := o.format() // checked before
	m := &Manifest{
		Fingerprint: snapshot.Fingerprint(), Forgotten: forgotten, Masked: map[privacy.Kind]int{}, Files: []File{},
		Settings: Settings{
			Format: format, Tiers: o.Filter.Tiers, Publishers: o.Filter.Publishers, Domains: o.Filter.Domains,
			Since: o.Filter.Since, Until: o.Filter.Until, Benchmark: o.Benchmark, DropDuplicates: o.DropDuplicates,
			CutRepeats: o.CutRepeats, MaskPersonal: o.MaskPersonal, Goldfish: o.Goldfish, GoldfishTiers: o.GoldfishTiers,
		},
	}
	if m.Settings.DropDuplicates == dedup.Semantic && snapshot.Model() == nil {
		m.Settings.DropDuplicates = dedup.Near // all that can be found without embeddings
	}
	return m
}

func (m *Manifest) count(r *rendered) {
	last := &m.Removed[len(m.Removed)-1] // RepeatedPassages, if anything is cut
	last.Words += int64(r.cutWords)
	m.PassagesCut += r.cuts
	if r.emptied {
		last.Documents++
		return
	}
	m.Exported.Documents++
	m.Exported.Words += int64(r.words)
	m.GoldfishWords += int64(len(r.row.Goldfish))
	for _, kind := range r.masked {
		m.Masked[kind]++
	}
}
