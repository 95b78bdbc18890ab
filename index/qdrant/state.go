package qdrant

import (
	"context"
	"maps"
	"slices"
	"strings"

	"provd/index"
	"provd/index/qdrant/cluster"
)

// state implements index.State. The changes of one key are atomic; those of several are not.
type state struct{ cells cluster.Cells }

// State implements index.Database.
func (db *Database) State() index.State { return state{db.cells} }

func (s state) Get(ctx context.Context, key string) ([]byte, error) {
	cells, err := s.cells.Read(ctx, statePrefix+key)
	if err != nil {
		return nil, err
	}
	return cells[0].Value, nil
}

func (s state) Scan(ctx context.Context, prefix string) (items []index.Item, err error) {
	cells, err := s.cells.Scan(ctx, statePrefix+prefix)
	for _, cell := range cells {
		items = append(items, index.Item{Key: strings.TrimPrefix(cell.Key, statePrefix), Value: cell.Value})
	}
	return items, err
}

func (s state) Apply(ctx context.Context, changes ...index.Change) error {
	byKey := map[string][]index.Change{}
	for _, change := range changes {
		byKey[statePrefix+change.Key] = append(byKey[statePrefix+change.Key], change)
	}
	return s.cells.Edit(ctx, slices.Collect(maps.Keys(byKey)), func(key string, value []byte) (_ []byte, err error) {
		for _, change := range byKey[key] {
			if value, err = change.Applied(value); err != nil {
				return nil, err
			}
		}
		return value, nil
	})
}
