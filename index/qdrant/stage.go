package qdrant

import (
	"context"
	"iter"
	"slices"

	pb "github.com/qdrant/go-client/qdrant"
	"golang.org/x/sync/errgroup"

	"provd/embedding"
	"provd/index"
	"provd/index/candidate"
	"provd/index/qdrant/sketch"
	"provd/words"
)

const (
	// chunkBytes of text are read, embedded or written at a time.
	chunkBytes = 2 << 20
	// uploads is how many chunks may be on their way while the next is prepared.
	uploads = 4
)

// chunks cuts documents into runs of about chunkBytes.
func chunks[T any](docs []T, size func(T) int) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		start, bytes := 0, 0
		for i, doc := range docs {
			if bytes += size(doc); bytes >= chunkBytes || i == len(docs)-1 {
				if !yield(docs[start : i+1]) {
					return
				}
				start, bytes = i+1, 0
			}
		}
	}
}

// staged is a document whose points are written but not committed.
type staged struct {
	record
	doc *incoming
	ids []uint32
	// present says that its record was there when last looked for.
	present bool
}

func newStaged(doc *incoming) *staged {
	entry := index.Entry{Meta: doc.Meta, Ref: newRef(doc.identity), TextBytes: len(doc.Text)}
	return &staged{record: record{Entry: entry, Sum: doc.sum, keys: []string{doc.identity.String()}}, doc: doc}
}

// stage writes documents. A record goes before its passages, so that no text is stored which forget could not find.
func (db *Database) stage(ctx context.Context, docs []*staged, model *embedding.Model) error {
	textBytes := 0
	for _, s := range docs {
		textBytes += s.TextBytes
	}
	filter := newTermFilter(textBytes / 2)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(uploads + 1)
	group.Go(func() error {
		for chunk := range chunks(docs, func(s *staged) int { return s.TextBytes }) {
			records, passages, err := prepare(ctx, chunk, model, filter)
			if err != nil {
				return err
			}
			group.Go(func() error {
				if err := db.documents.Put(ctx, records); err != nil {
					return err
				}
				return db.passages.Put(ctx, slices.Concat(passages...))
			})
		}
		return nil
	})
	return group.Wait()
}

// prepare makes the points of some documents, and fills in their words.
func prepare(ctx context.Context, docs []*staged, model *embedding.Model, filter termFilter) (records []*pb.PointStruct, passages [][]*pb.PointStruct, err error) {
	texts, vectors := make([]*words.Text, len(docs)), make([][]embedding.Vector, len(docs))
	for i, s := range docs {
		texts[i] = words.Split(s.doc.Text)
	}
	if model != nil {
		if vectors, err = candidate.Vectors(ctx, model, texts...); err != nil {
			return nil, nil, err
		}
	}
	for i, s := range docs {
		s.ids, s.Words = sketch.WordIDs(texts[i].Keys), len(texts[i].Keys)
		point, err := s.point()
		if err != nil {
			return nil, nil, err
		}
		records, passages = append(records, point), append(passages, passagePoints(s.Ref, texts[i], s.ids, vectors[i], filter))
	}
	return records, passages, ctx.Err()
}
