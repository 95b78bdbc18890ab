package qdrant

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"provd/index"
)

// storedInput is the value of an input file's cell.
type storedInput struct {
	index.Input
	// Blocks is the checksum of the blocks it was read under. Others could give another outcome.
	Blocks string `json:"blocks"`
}

// Inputs implements index.Database.
func (db *Database) Inputs(ctx context.Context) ([]index.Input, error) {
	v, err := db.view(ctx)
	if err != nil {
		return nil, err
	}
	return v.inputs(ctx)
}

func (v *view) inputs(ctx context.Context) ([]index.Input, error) {
	cells, err := v.db.cells.Scan(ctx, inputPrefix)
	inputs, blocks := make([]index.Input, len(cells)), checksum(v.Blocks)
	for i, cell := range cells {
		var stored storedInput
		if err := json.Unmarshal(cell.Value, &stored); err != nil {
			return nil, v.db.damaged(err)
		}
		if inputs[i] = stored.Input; stored.Blocks != blocks {
			inputs[i].Settings = ""
		}
	}
	return inputs, err
}

// editInputs gives each path the account that edit makes of its present one; nil is none.
func (db *Database) editInputs(ctx context.Context, paths map[string]bool, edit func(path string, stored *storedInput) *storedInput) error {
	keys := slices.Collect(maps.Keys(paths))
	for i, path := range keys {
		keys[i] = inputPrefix + path
	}
	return db.cells.Edit(ctx, keys, func(key string, value []byte) ([]byte, error) {
		var stored *storedInput
		if value != nil {
			if err := json.Unmarshal(value, &stored); err != nil {
				return nil, db.damaged(err)
			}
		}
		if stored = edit(key[len(inputPrefix):], stored); stored == nil {
			return nil, nil
		}
		return json.Marshal(stored)
	})
}

// mustReread keeps the next ingest from skipping some files as known.
func (db *Database) mustReread(ctx context.Context, paths map[string]bool) error {
	return db.editInputs(ctx, paths, func(_ string, stored *storedInput) *storedInput {
		if stored != nil {
			stored.Settings = ""
		}
		return stored
	})
}

// account notes the files that are now wholly stored.
func (in *ingest) account(ctx context.Context, inputs []index.Input) error {
	paths, accounts := map[string]bool{}, map[string]*storedInput{}
	for _, input := range inputs {
		blocked := in.blocked[input.Path]
		if input.Skipped {
			in.receipt.Unchanged += input.Documents
			continue
		}
		if paths[input.Path] = true; blocked > 0 {
			input.Settings = ""
		}
		if blocked == 0 || blocked < input.Documents { // else its name may be that of a forgotten work
			accounts[input.Path] = &storedInput{input, in.blocks}
		}
	}
	return in.db.editInputs(ctx, paths, func(path string, _ *storedInput) *storedInput { return accounts[path] })
}
