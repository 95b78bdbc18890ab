package qdrant

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"iter"
	"math/rand/v2"
	"slices"

	pb "github.com/qdrant/go-client/qdrant"
	"github.com/zeebo/xxh3"

	"provd/corpus"
	"provd/index"
	"provd/index/digest"
	"provd/index/qdrant/cluster"
	"provd/index/search"
)

// The payload of a document's point.
const (
	entryField = "entry"
	keysField  = "keys"
	// tagsField lists short hashes of its labels, search terms, file and Sum.
	tagsField = "tags"
	// serialField is that of the last commit that concerned it, and 0 while it is only staged.
	serialField = "serial"
)

// record is one stored version of a document, without its text.
type record struct {
	index.Entry
	// Sum is its digest.Record.
	Sum digest.Sum `json:"sum"`
	// keys are the identities whose present version it is: several where files without URLs repeat a record.
	keys []string
	live bool
}

// newRef starts with the identity, so that documents keep their order from one ingest to another.
func newRef(identity digest.Sum) corpus.Ref {
	return corpus.Ref(binary.BigEndian.Uint64(identity[:]) ^ uint64(rand.Uint32()))
}

func recordIDs(refs ...corpus.Ref) []cluster.ID {
	ids := make([]cluster.ID, len(refs))
	for i, ref := range refs {
		ids[i].High = uint64(ref)
	}
	return ids
}

func sumTag(sum digest.Sum) int64 { return int64(binary.BigEndian.Uint64(sum[:])) }

func termTag(term string) int64 { return int64(xxh3.HashString(term)) }

// fileTag is no search term, since those hold no space.
func fileTag(path string) int64 { return termTag("file " + path) }

func listOf[T any](items []T, value func(T) *pb.Value) *pb.Value {
	values := make([]*pb.Value, len(items))
	for i, item := range items {
		values[i] = value(item)
	}
	return pb.NewValueFromList(values...)
}

// point returns the record as a staged one.
func (r *record) point() (*pb.PointStruct, error) {
	tags := []int64{sumTag(r.Sum), fileTag(r.File)}
	for _, label := range digest.Labels(&r.Meta) {
		tags = append(tags, sumTag(label))
	}
	for _, term := range search.Terms(&r.Meta) {
		tags = append(tags, termTag(term))
	}
	entry, err := json.Marshal(r)
	return &pb.PointStruct{Id: recordIDs(r.Ref)[0].Point(), Vectors: cluster.NoVectors(), Payload: cluster.Payload{
		entryField: pb.NewValueString(string(entry)), keysField: listOf(r.keys, pb.NewValueString),
		tagsField: listOf(tags, pb.NewValueInt), serialField: pb.NewValueInt(0),
	}}, err
}

func parseRecord(id cluster.ID, payload cluster.Payload) (r *record, cost int, err error) {
	entry := payload[entryField].GetStringValue()
	r = &record{live: payload[serialField].GetIntegerValue() > 0}
	r.Ref = corpus.Ref(id.High)
	for _, key := range payload[keysField].GetListValue().GetValues() {
		r.keys = append(r.keys, key.GetStringValue())
	}
	if r.live {
		cost = 2 * len(entry)
	}
	return r, cost, json.Unmarshal([]byte(entry), r)
}

// scroll yields the records, live or staged, that meet all of some conditions.
func (db *Database) scroll(ctx context.Context, conditions ...*pb.Condition) iter.Seq2[*record, error] {
	return func(yield func(*record, error) bool) {
		for point, err := range db.documents.Scroll(ctx, &pb.Filter{Must: conditions}, entryField, keysField, serialField) {
			var r *record
			if err == nil {
				if r, _, err = parseRecord(cluster.IDOf(point.GetId()), point.GetPayload()); err != nil {
					err = db.damaged(err)
				}
			}
			if !yield(r, err) || err != nil {
				return
			}
		}
	}
}

// valuesPerFilter keeps a filter cheap to send with every page of its matches.
const valuesPerFilter = 512

// scrollAny yields, once each, the records that have one of the tags or of the keys.
func (db *Database) scrollAny(ctx context.Context, tags []int64, keys []string) iter.Seq2[*record, error] {
	var conditions []*pb.Condition
	for chunk := range slices.Chunk(tags, valuesPerFilter) {
		conditions = append(conditions, pb.NewMatchInts(tagsField, chunk...))
	}
	for chunk := range slices.Chunk(keys, valuesPerFilter) {
		conditions = append(conditions, pb.NewMatchKeywords(keysField, chunk...))
	}
	return func(yield func(*record, error) bool) {
		seen := map[corpus.Ref]bool{}
		for _, condition := range conditions {
			for r, err := range db.scroll(ctx, condition) {
				if err == nil && seen[r.Ref] {
					continue
				}
				if !yield(r, err) || err != nil {
					return
				}
				seen[r.Ref] = true
			}
		}
	}
}

// selected yields the records that a selector matches, or all if it is empty.
func (db *Database) selected(ctx context.Context, selector index.Selector) iter.Seq2[*record, error] {
	if selector.Empty() {
		return db.scroll(ctx)
	}
	var tags []int64
	for label := range selector.Labels() {
		tags = append(tags, sumTag(label))
	}
	slices.Sort(tags)
	return db.scrollAny(ctx, tags, nil)
}
