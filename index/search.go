package index

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"provd/index/manifest"
	"provd/index/search"
)

// slowSearchIndex is the number of documents from which building a search
// index takes long enough to be told of.
const slowSearchIndex = 10_000

// errReplaced means that a writer has replaced a segment of the view.
var errReplaced = errors.New("the segment has been replaced")

// Search implements Database. The first search for words after a segment was
// written builds its index.
func (db *Local) Search(ctx context.Context, query SearchQuery) (SearchResult, error) {
	for {
		ranking, err := NewRanking(query)
		if err != nil {
			return SearchResult{}, err
		}
		if err = db.search(ctx, query, ranking); err == nil {
			return ranking.Result(), nil
		} else if !errors.Is(err, errReplaced) {
			return SearchResult{}, err
		}
	}
}

func (db *Local) search(ctx context.Context, query SearchQuery, ranking *Ranking) error {
	v, err := db.view(ctx)
	if err != nil {
		return err
	}
	defer v.Release()
	if strings.TrimSpace(query.Text) == "" {
		for entry, err := range v.Find(ctx, query.Narrowest()) {
			if err != nil {
				return err
			}
			ranking.Add(entry, 0)
		}
		return nil
	}
	text := search.Parse(query.Text)
	if len(text.Terms) == 0 {
		return nil
	}
	for i, p := range v.parts {
		index, err := db.searchIndex(ctx, p)
		if err != nil {
			return err
		}
		numbers, err := index.Find(ctx, text.Terms)
		if err != nil {
			return err
		}
		for _, n := range slices.DeleteFunc(numbers, p.deleted.ContainsInt) {
			entry, err := v.entry(ctx, i, n)
			if err != nil {
				return err
			}
			ranking.Add(entry, text.Score(&entry.Meta))
		}
	}
	return nil
}

// searchIndex returns a segment's index, which stays open as long as the segment.
func (db *Local) searchIndex(ctx context.Context, p *part) (_ *search.Index, err error) {
	p.searchMu.Lock()
	defer p.searchMu.Unlock()
	if p.search == nil {
		p.search, err = db.openSearch(ctx, p)
	}
	return p.search, err
}

// openSearch opens a segment's index, after building it if it is missing or damaged.
func (db *Local) openSearch(ctx context.Context, p *part) (*search.Index, error) {
	folder := db.folder.Sub(searchFolder).Sub(p.entry.Name())
	if index, err := search.Open(folder, p.entry.Checksum); err == nil {
		return index, nil
	}
	unlock, err := db.folder.Lock(ctx, searchLock)
	if err != nil {
		return nil, fmt.Errorf("the search index must be built first: %w", err)
	}
	defer unlock()
	// Forget takes this lock after its last commit, so what it erased is never indexed again.
	m, _, err := manifest.Read(db.folder)
	if err != nil {
		return nil, err
	} else if !slices.Contains(m.Files(), p.entry.Name()) {
		return nil, errReplaced
	}
	if index, err := search.Open(folder, p.entry.Checksum); err == nil { // another process has built it
		return index, nil
	}
	if p.Len() >= slowSearchIndex {
		db.options.notice(fmt.Sprintf("Indexing the metadata of %d documents for search. This is done once.", p.Len()))
	}
	if db.options.Serve { // a large index would never be built if each request's deadline ended it
		ctx = context.WithoutCancel(ctx)
	}
	if err := search.Build(folder, p.entry.Checksum, p.metas(ctx)); err != nil {
		return nil, err
	}
	return search.Open(folder, p.entry.Checksum)
}
