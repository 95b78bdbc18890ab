package qdrant

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"provd/corpus"
	"provd/index"
	"provd/index/digest"
	"provd/index/qdrant/cluster"
	"provd/index/qdrant/sketch"
	"provd/words"
)

// formatVersion changes with the layout of the collections or any hash in them.
const formatVersion = 1

// The keys of the cells.
const (
	manifestKey = "m"
	inputPrefix = "i"
	statePrefix = "s"
)

// manifest is one state of a database.
type manifest struct {
	Format       int `json:"format"`
	WordsVersion int `json:"words_version"`

	Documents int   `json:"documents"`
	Words     int64 `json:"words"`
	// Records is the total of digest.Record over the documents.
	Records digest.Sum      `json:"records"`
	Model   index.ModelInfo `json:"model"`
	// Bare counts the commits that have left documents without the model's vectors.
	Bare int `json:"bare"`

	// Runs count the n-grams of exactly these documents. Only a run of the present Epoch may join them.
	Runs  []sketch.Run `json:"runs"`
	Epoch uint64       `json:"epoch"`
	// Erasing says that the runs may still hold hashes of forgotten text.
	Erasing bool `json:"erasing"`

	// Blocks and Restrictions are encoded rules.
	Blocks       []byte `json:"blocks"`
	Restrictions []byte `json:"restrictions"`

	Pending pending `json:"pending"`
}

// pending is what a commit has decided and the documents' points may not yet show.
// Readers allow for it, and every writer carries it out before it commits.
type pending struct {
	Added []corpus.Ref `json:"added,omitempty"`
	// Removed gives the number of words of each document.
	Removed map[corpus.Ref]int `json:"removed,omitempty"`
	// Keys are the new record.keys of documents that several identities share, or did.
	Keys map[corpus.Ref][]string `json:"keys,omitempty"`
}

func (p *pending) empty() bool { return len(p.Added)+len(p.Removed)+len(p.Keys) == 0 }

func newManifest() *manifest { return &manifest{Format: formatVersion, WordsVersion: words.Version} }

// draft returns a copy that can be changed, with nothing pending.
func (m *manifest) draft() *manifest {
	draft := *m
	draft.Runs = slices.Clone(m.Runs)
	draft.Pending = pending{Removed: map[corpus.Ref]int{}, Keys: map[corpus.Ref][]string{}}
	return &draft
}

func (m *manifest) hasVectors() bool { return m.Documents > 0 && m.Model.ID != "" && m.Bare == 0 }

// add enters a staged document.
func (m *manifest) add(r *record) {
	m.Documents, m.Words, m.Records = m.Documents+1, m.Words+int64(r.Words), m.Records.Plus(r.Sum)
	m.Pending.Added = append(m.Pending.Added, r.Ref)
}

// remove takes out a document, live or staged.
func (m *manifest) remove(r *record) {
	if r.live {
		m.Documents, m.Words, m.Records = m.Documents-1, m.Words-int64(r.Words), m.Records.Minus(r.Sum)
	}
	m.Pending.Removed[r.Ref] = r.Words
}

func (db *Database) parseManifest(data []byte) (*manifest, error) {
	m := &manifest{}
	err := json.Unmarshal(data, m)
	if m.Format > formatVersion || m.WordsVersion > words.Version {
		return nil, fmt.Errorf("%s: %w", db.name, index.ErrTooNew)
	} else if err != nil {
		return nil, db.damaged(err)
	}
	return m, nil
}

// swap replaces the manifest of a cell, and reports whether that was still the latest.
func (db *Database) swap(ctx context.Context, cell cluster.Cell, m *manifest) (done bool, err error) {
	if cell.Value, err = json.Marshal(m); err != nil {
		return false, err
	}
	lost, err := db.cells.Swap(ctx, cell)
	return err == nil && len(lost) == 0, err
}

func (db *Database) damaged(cause error) error {
	return fmt.Errorf("%s: %w: %w", db.name, index.ErrCorrupt, cause)
}

func isAbsent(err error) bool { return errors.Is(err, index.ErrNoDatabase) }
