package qdrant

import (
	"context"
	"unicode/utf8"

	pb "github.com/qdrant/go-client/qdrant"

	"provd/code"
	"provd/corpus"
	"provd/embedding"
	"provd/index/qdrant/cluster"
	"provd/words"
)

// The vectors and the payload of a passage's point.
const (
	meaningVector = "meaning"
	termsVector   = "terms"
	textField     = "text"
	// offsetField is where the text starts in the document, in code points.
	offsetField = "offset"
)

// Every blockPassages-th passage holds a block of the text, from the start of one
// word to the start of another. A candidate then takes two points to read, not nine.
const (
	blockPassages = 8
	blockWords    = blockPassages * words.PassageWords
)

// The graph of the dense vectors is sparser than Qdrant's default, and a third of
// the work to build: it only puts places forward, beside the votes of the words.
const (
	graphEdges = 12
	buildBeam  = 48
	searchBeam = 96
)

func passagesLayout() *pb.CreateCollection {
	return &pb.CreateCollection{
		VectorsConfig: pb.NewVectorsConfigMap(map[string]*pb.VectorParams{meaningVector: {
			Size: embedding.Dim, Distance: pb.Distance_Dot, Datatype: pb.Datatype_Float16.Enum(), OnDisk: new(true),
			QuantizationConfig: pb.NewQuantizationBinary(&pb.BinaryQuantization{AlwaysRam: new(true)}),
			HnswConfig:         &pb.HnswConfigDiff{M: new(uint64(graphEdges)), EfConstruct: new(uint64(buildBeam))},
		}}),
		SparseVectorsConfig: pb.NewSparseVectorsConfig(map[string]*pb.SparseVectorParams{
			termsVector: {Index: &pb.SparseIndexConfig{OnDisk: new(true), Datatype: pb.Datatype_Uint8.Enum()}},
		}),
	}
}

func passageID(ref corpus.Ref, n int) cluster.ID {
	return cluster.ID{High: uint64(ref), Low: uint64(n)}
}

// passageCount is that of words.Passages, except that a text without words has one too.
func passageCount(length int) int { return max(1, (length+words.PassageWords-1)/words.PassageWords) }

// passagePoints returns a document's points. Vectors may be nil.
func passagePoints(ref corpus.Ref, text *words.Text, ids []uint32, vectors []embedding.Vector, filter termFilter) []*pb.PointStruct {
	points := make([]*pb.PointStruct, passageCount(len(ids)))
	start, offset, shapes := 0, 0, code.Index(text.Raw)
	for n := range points {
		p := passage{length: len(ids), number: n}
		from, to := p.bounds()
		var own []uint32
		own, shapes = shapesBefore(shapes, to)
		named := map[string]*pb.Vector{termsVector: filter.terms(ids, from, to, own)}
		if n < len(vectors) && vectors[n] != (embedding.Vector{}) {
			named[meaningVector] = pb.NewVectorDense(vectors[n].Floats())
		}
		points[n] = &pb.PointStruct{Id: passageID(ref, n).Point(), Vectors: pb.NewVectorsMap(named)}
		if n%blockPassages == 0 {
			end := len(text.Raw)
			if next := (n/blockPassages + 1) * blockWords; next < len(ids) {
				end = int(text.Spans[next].Start)
			}
			points[n].Payload = cluster.Payload{textField: pb.NewValueString(text.Raw[start:end]), offsetField: pb.NewValueInt(int64(offset))}
			start, offset = end, offset+utf8.RuneCountInString(text.Raw[start:end])
		}
	}
	return points
}

// passage is one that a query has found, in a document of some length.
type passage struct {
	doc            corpus.Ref
	length, number int
	score          float32
	record         *record
}

// bounds returns the passage's words, as words.Passages cuts them.
func (p passage) bounds() (from, to int) {
	count := passageCount(p.length)
	return p.number * p.length / count, (p.number + 1) * p.length / count
}

// around returns the passage with a margin, within its document.
func (p passage) around(reach int) corpus.Range {
	from, to := p.bounds()
	return corpus.Range{Doc: p.doc, From: max(0, from-reach), To: min(p.length, to+reach)}
}

// query returns the hits of each query that are in documents which the view sees.
func (v *view) query(ctx context.Context, queries []*pb.QueryPoints) (found [][]passage, hits [][]cluster.Hit, err error) {
	if hits, err = v.db.passages.Query(ctx, queries); err != nil {
		return nil, nil, err
	}
	var refs []corpus.Ref
	for _, list := range hits {
		for _, hit := range list {
			refs = append(refs, corpus.Ref(hit.ID.High))
		}
	}
	records, err := v.records(ctx, refs)
	if err != nil {
		return nil, nil, err
	}
	found = make([][]passage, len(hits))
	for i, list := range hits {
		for _, hit := range list {
			if r := records[0]; r != nil && hit.ID.Low < uint64(passageCount(r.Words)) {
				found[i] = append(found[i], passage{r.Ref, r.Words, int(hit.ID.Low), hit.Score, r})
			}
			records = records[1:]
		}
	}
	return found, hits, nil
}
