package export

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"hash"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"provd/document"
	"provd/outfile"
)

const (
	toStdout       = "-"
	manifestSuffix = ".manifest.json"
)

// output is the files of one export.
type output struct {
	*Options
	format Format
	// parts has one entry, under "", unless tiers are split.
	parts    map[document.Tier]*part
	manifest *outfile.File
}

// A part is a file of documents.
type part struct {
	File
	// file is nil for standard output.
	file    *outfile.File
	out     io.Writer
	hash    hash.Hash
	encoder encoder
}

// newOutput starts what files it can, so that a wrong path fails before the work is done.
func newOutput(options *Options) (*output, error) {
	o := &output{Options: options, parts: map[document.Tier]*part{}}
	o.format, _ = options.format() // checked before
	var err error
	if !o.SplitByTier {
		_, err = o.part("")
	}
	if err == nil && o.manifestPath() != "" {
		o.manifest, err = outfile.Create(o.manifestPath())
	}
	if err != nil {
		o.discard()
		return nil, err
	}
	return o, nil
}

// IsStream reports whether the documents go to a pipe or device, where nothing else may.
func (o *Options) IsStream() bool { return o.Path == toStdout || !outfile.IsRegular(o.Path) }

func (o *Options) manifestPath() string {
	if o.ManifestPath != "" || o.IsStream() {
		return o.ManifestPath
	}
	return o.Path + manifestSuffix
}

// Paths lists every file that the export may write or replace.
func (o *Options) Paths() []string {
	paths := []string{o.manifestPath()}
	if !o.SplitByTier {
		return append(paths, o.Path)
	}
	for _, tier := range document.Tiers() {
		paths = append(paths, o.pathOf(tier))
	}
	return paths
}

// pathOf puts a tier before the extension: train.permissive.jsonl.gz.
func (o *Options) pathOf(tier document.Tier) string {
	if tier == "" {
		return o.Path
	}
	extension := filepath.Ext(o.Path)
	if inner := filepath.Ext(strings.TrimSuffix(o.Path, extension)); strings.HasPrefix(inner, ".json") {
		extension = inner + extension
	}
	return strings.TrimSuffix(o.Path, extension) + "." + string(tier) + extension
}

func (o *output) part(tier document.Tier) (p *part, err error) {
	if p = o.parts[tier]; p != nil {
		return p, nil
	}
	p = &part{out: o.Stdout, File: File{Name: filepath.Base(o.pathOf(tier)), Tier: tier}, hash: sha256.New()}
	if o.Path != toStdout {
		if p.file, err = outfile.Create(o.pathOf(tier)); err != nil {
			return nil, err
		}
		p.out = p.file
	}
	o.parts[tier] = p
	p.encoder, err = newEncoder(p, o.format, o.Goldfish > 0)
	return p, err
}

func (p *part) Write(data []byte) (int, error) {
	p.hash.Write(data)
	p.Size += int64(len(data))
	return p.out.Write(data)
}

func (o *output) write(r *rendered) error {
	var tier document.Tier
	if o.SplitByTier {
		tier = cmp.Or(document.Tier(r.row.Tier), document.Unknown)
	}
	p, err := o.part(tier)
	if err != nil {
		return err
	}
	p.Documents++
	return p.encoder.encode(r)
}

// commit completes every file and the manifest, and only then gives them their names.
func (o *output) commit(m *Manifest) error {
	var files []*outfile.File
	for _, tier := range append(document.Tiers(), "") {
		if p := o.parts[tier]; p != nil {
			if err := p.encoder.Close(); err != nil {
				return err
			}
			p.SHA256 = hex.EncodeToString(p.hash.Sum(nil))
			m.Files, files = append(m.Files, p.File), append(files, p.file)
		}
	}
	if o.manifest != nil {
		encoder := json.NewEncoder(o.manifest)
		encoder.SetIndent("", "  ")
		if err := encoder.Encode(m); err != nil {
			return err
		}
	}
	files = slices.DeleteFunc(append(files, o.manifest), func(file *outfile.File) bool { return file == nil })
	for _, step := range []func(*outfile.File) error{(*outfile.File).Flush, (*outfile.File).Commit} {
		for _, file := range files {
			if err := step(file); err != nil {
				return err
			}
		}
	}
	return o.removeEmptyTiers()
}

// removeEmptyTiers keeps an earlier export's file, whose documents may have
// been opted out since, from passing for a part of this one.
func (o *output) removeEmptyTiers() error {
	for _, tier := range document.Tiers() {
		if o.SplitByTier && o.parts[tier] == nil {
			if err := os.Remove(o.pathOf(tier)); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return nil
}

func (o *output) discard() {
	for _, p := range o.parts {
		p.file.Discard()
	}
	o.manifest.Discard()
}
