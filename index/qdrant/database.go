// Package qdrant keeps a database in a Qdrant cluster, which does the sharding,
// replication and failover. Any number of processes read and write it at once.
//
// A database NAME is four collections:
//
//	NAME            passages: a dense vector, a sparse one of hashed terms, and the text
//	NAME_documents  metadata, a point for each stored version of a document
//	NAME_counts     the pages of the n-gram sketch
//	NAME_state      the manifest, the input files, and a server's keys and usage
//
// A writer stores new points under ids that nobody else has, where they count for
// nothing, and then commits them by one compare-and-swap of the manifest.
//
// It may import index, its sub-packages and the leaf packages.
package qdrant

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/dgraph-io/ristretto/v2"
	pb "github.com/qdrant/go-client/qdrant"

	"provd/embedding"
	"provd/index"
	"provd/index/qdrant/cluster"
)

// Database implements index.Database.
type Database struct {
	name    string
	options index.Options
	client  *cluster.Client

	passages, documents, counts cluster.Collection
	cells                       cluster.Cells

	models index.Models
	// cache holds what never changes under its id: records, blocks of text and pages of counts.
	cache *ristretto.Cache[uint64, any]
	// latest is the last view that was read.
	latest atomic.Pointer[view]
	// users counts the snapshots in use, and the database itself until it is closed.
	users  atomic.Int64
	closed sync.Once
}

var _ index.Database = (*Database)(nil)

// IsAddress reports whether a database's location is in a cluster.
func IsAddress(location string) bool { return strings.HasPrefix(location, cluster.Scheme) }

// Open connects to the database at an address that cluster.Parse reads.
func Open(ctx context.Context, location string, options index.Options) (*Database, error) {
	address, err := cluster.Parse(location)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", index.ErrInvalid, err)
	}
	client, err := cluster.Connect(address)
	if err != nil {
		return nil, err
	}
	db := &Database{
		name: address.String(), options: options, client: client, cache: newCache(),
		passages: client.Collection(""), documents: client.Collection("_documents"), counts: client.Collection("_counts"),
		cells: cluster.Cells{Collection: client.Collection("_state")},
	}
	db.users.Add(1)
	if _, err = db.view(ctx); options.Create && isAbsent(err) {
		err = db.create(ctx)
	}
	if err != nil {
		_ = db.Close() // it returns no error
		return nil, err
	}
	return db, nil
}

// create makes the collections, and last the manifest. Several processes may do so at once.
func (db *Database) create(ctx context.Context) error {
	// The state is made first, so passages without it are something else's.
	taken, err := db.passages.Exists(ctx)
	if err != nil {
		return err
	}
	if begun, err := db.cells.Exists(ctx); err != nil {
		return err
	} else if taken && !begun {
		return fmt.Errorf("%w at %s, whose collection belongs to something else: name a new one", index.ErrNoDatabase, db.name)
	}
	const integer, keyword = pb.FieldType_FieldTypeInteger, pb.FieldType_FieldTypeKeyword
	for _, part := range []struct {
		cluster.Collection
		layout  *pb.CreateCollection
		indexes map[string]pb.FieldType
	}{
		{db.cells.Collection, &pb.CreateCollection{ShardNumber: new(uint32(1))}, map[string]pb.FieldType{cluster.StemsField: keyword}},
		{db.documents, &pb.CreateCollection{}, map[string]pb.FieldType{tagsField: integer, keysField: keyword, serialField: integer}},
		{db.counts, &pb.CreateCollection{}, map[string]pb.FieldType{runField: integer}},
		{db.passages, passagesLayout(), nil},
	} {
		part.layout.OnDiskPayload = new(true)
		if err := part.Create(ctx, part.layout, part.indexes); err != nil {
			return err
		}
	}
	_, err = db.swap(ctx, cluster.Cell{Key: manifestKey}, newManifest())
	return err
}

// model returns the model of a manifest's vectors, or nil if it cannot be had.
func (db *Database) model(ctx context.Context, m *manifest, download bool) (*embedding.Model, error) {
	model, err := db.models.Load(ctx, &db.options, m.Model, download)
	if err != nil {
		return nil, err
	}
	return model, m.Model.Admits(db.name, model)
}

func (db *Database) notice(format string, args ...any) {
	if db.options.Notice != nil {
		db.options.Notice(fmt.Sprintf(format, args...))
	}
}

// Folder implements index.Database.
func (db *Database) Folder() string { return "" }

// Close implements index.Database.
func (db *Database) Close() error {
	db.closed.Do(db.leave)
	return nil
}

func (db *Database) leave() {
	if db.users.Add(-1) == 0 {
		_ = db.client.Close() // every write has been acknowledged
		db.cache.Close()
		db.models.Close()
	}
}
