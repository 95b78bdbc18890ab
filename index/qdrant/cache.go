package qdrant

import (
	"context"

	"github.com/dgraph-io/ristretto/v2"
	"github.com/zeebo/xxh3"

	"provd/index/qdrant/cluster"
)

// cacheBytes holds the counts and most of the text of a corpus of 300 MB.
const cacheBytes = 768 << 20

func newCache() *ristretto.Cache[uint64, any] {
	const typicalItem = 2 << 10
	// The only errors are for a setting of zero.
	cache, _ := ristretto.NewCache(&ristretto.Config[uint64, any]{NumCounters: cacheBytes / typicalItem, MaxCost: cacheBytes, BufferItems: 64})
	return cache
}

// cached is an item with its id, since the cache's keys are too short to be sure of.
type cached[T any] struct {
	id    cluster.ID
	value *T
}

// parser makes a value of a point, and says what it costs to keep: 0 if it may change.
type parser[T any] func(id cluster.ID, payload cluster.Payload) (value *T, cost int, err error)

// fetch returns the values of points, from the cache where it can. That of a missing point is nil.
func fetch[T any](ctx context.Context, db *Database, from cluster.Collection, ids []cluster.ID, parse parser[T], fields ...string) ([]*T, error) {
	// Points of different collections may have one id.
	kind := xxh3.HashString(fields[0])
	key := func(id cluster.ID) uint64 { return kind ^ id.High ^ id.Low*0x9e3779b97f4a7c15 }
	values := make([]*T, len(ids))
	var missing []cluster.ID
	fetched := map[cluster.ID]*T{}
	for i, id := range ids {
		item, _ := db.cache.Get(key(id))
		if item, ok := item.(cached[T]); ok && item.id == id {
			values[i] = item.value
		} else if _, listed := fetched[id]; !listed {
			missing, fetched[id] = append(missing, id), nil
		}
	}
	payloads, err := from.Get(ctx, missing, fields...)
	if err != nil {
		return nil, err
	}
	for id, payload := range payloads {
		value, cost, err := parse(id, payload)
		if err != nil {
			return nil, db.damaged(err)
		}
		if fetched[id] = value; cost > 0 {
			db.cache.Set(key(id), cached[T]{id, value}, int64(cost))
		}
	}
	for i, id := range ids {
		if values[i] == nil {
			values[i] = fetched[id]
		}
	}
	return values, nil
}
