package qdrant

import (
	"context"
	"slices"

	"provd/document"
	"provd/index"
	"provd/index/rules"
)

// Copy adds to the database at an address, which it makes if need be, all that a local
// one holds: documents, blocks, restrictions, and those keys of its State that the
// cluster lacks. It may be run again. Progress is told how many documents have been read.
func Copy(ctx context.Context, from *index.Local, location string, options index.Options, progress func(done, total int64)) (receipt index.IngestReceipt, err error) {
	err = from.Contents(ctx, func(contents index.Contents) error {
		if options.Create = true; options.Model.Dir == "" {
			options.Model.ID, options.Model.Name = contents.Model.ID, contents.Model.Name
		}
		db, err := Open(ctx, location, options)
		if err != nil {
			return err
		}
		defer db.Close()
		// The rules go first, so that no document is ever served without its restriction.
		if err := db.addRules(ctx, contents); err != nil {
			return err
		}
		for i := range contents.Inputs {
			contents.Inputs[i].Settings = "" // a local database does not say which files share a record
		}
		receipt, err = db.Ingest(ctx, func(yield func(document.Document, error) bool) {
			var done int64
			contents.Documents(func(doc document.Document, err error) bool {
				done++
				progress(done, int64(contents.Count))
				return yield(doc, err)
			})
		}, index.IngestOptions{Inputs: func() []index.Input { return contents.Inputs }})
		if err != nil {
			return err
		}
		return db.addState(ctx, from.State())
	})
	return receipt, err
}

func (db *Database) addRules(ctx context.Context, contents index.Contents) error {
	return db.commit(ctx, func(_ *view, draft *manifest) error {
		for list, more := range map[*[]byte][]byte{&draft.Blocks: contents.Blocks, &draft.Restrictions: contents.Restrictions} {
			both, err := rules.Decode(slices.Concat(*list, more))
			if err != nil {
				return err
			}
			*list = both.Encode()
		}
		return nil
	})
}

func (db *Database) addState(ctx context.Context, from index.State) error {
	items, err := from.Scan(ctx, "")
	if err != nil {
		return err
	}
	keys, values := make([]string, len(items)), map[string][]byte{}
	for i, item := range items {
		keys[i] = statePrefix + item.Key
		values[keys[i]] = item.Value
	}
	return db.cells.Edit(ctx, keys, func(key string, value []byte) ([]byte, error) {
		if value != nil {
			return value, nil
		}
		return values[key], nil
	})
}
