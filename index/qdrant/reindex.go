package qdrant

import (
	"context"
	"slices"

	pb "github.com/qdrant/go-client/qdrant"

	"provd/embedding"
	"provd/index"
	"provd/index/candidate"
	"provd/words"
)

// Reindex gives every document the vectors of the model that the options name, if
// any lacks them. Meanwhile, and if it is interrupted, readers use no embeddings.
func (db *Database) Reindex(ctx context.Context) (receipt index.ReindexReceipt, err error) {
	v, err := db.settled(ctx)
	if err != nil {
		return receipt, err
	}
	model, err := db.models.Load(ctx, &db.options, v.Model, true)
	if err == nil && model != nil {
		receipt.Embedded, err = db.switchTo(ctx, model)
	}
	v = db.latest.Load()
	receipt.Documents, receipt.Embeddings, receipt.Model = v.Documents, v.hasVectors(), v.Model
	return receipt, err
}

func (db *Database) switchTo(ctx context.Context, model *embedding.Model) (embedded int, err error) {
	var bare int
	// From this commit on, no ingest with another model can commit.
	if err := db.commit(ctx, func(v *view, draft *manifest) error {
		if draft.Model = (index.ModelInfo{Name: model.Name(), ID: model.ID()}); v.Model.ID != model.ID() {
			draft.Bare++
		}
		bare = draft.Bare
		return nil
	}); err != nil || bare == 0 {
		return 0, err
	}
	if embedded, err = db.embedAll(ctx, model); err != nil {
		return embedded, err
	}
	return embedded, db.commit(ctx, func(v *view, draft *manifest) error {
		if v.Bare != bare { // documents have come without vectors meanwhile, or another reindex
			return errUnchanged
		}
		draft.Bare = 0
		return nil
	})
}

func (db *Database) embedAll(ctx context.Context, model *embedding.Model) (embedded int, err error) {
	var chunk []*record
	bytes := 0
	for r, err := range db.scroll(ctx) {
		if err != nil {
			return embedded, err
		} else if !r.live {
			continue
		}
		if chunk, bytes, embedded = append(chunk, r), bytes+r.TextBytes, embedded+1; bytes >= chunkBytes {
			if err := db.embed(ctx, model, chunk); err != nil {
				return embedded, err
			}
			chunk, bytes = nil, 0
		}
	}
	return embedded, db.embed(ctx, model, chunk)
}

func (db *Database) embed(ctx context.Context, model *embedding.Model, records []*record) error {
	var texts []*words.Text
	if err := db.eachText(ctx, records, func(_ *record, text string) { texts = append(texts, words.Split(text)) }); err != nil {
		return err
	}
	vectors, err := candidate.Vectors(ctx, model, texts...)
	if err != nil {
		return err
	}
	points := make([][]*pb.PointVectors, len(records))
	for i, r := range records {
		for n := range vectors[i] {
			named := map[string]*pb.Vector{meaningVector: pb.NewVectorDense(vectors[i][n].Floats())}
			points[i] = append(points[i], &pb.PointVectors{Id: passageID(r.Ref, n).Point(), Vectors: pb.NewVectorsMap(named)})
		}
	}
	return db.passages.PutVectors(ctx, slices.Concat(points...))
}
