package qdranttest

import (
	"maps"
	"slices"

	pb "github.com/qdrant/go-client/qdrant"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

type collection struct {
	layout *pb.CreateCollection
	// points are by UUID, which sorts as Qdrant sorts it.
	points map[string]*point
}

type point struct {
	payload map[string]*pb.Value
	vectors map[string]*pb.Vector
}

// matching returns the ids of the points that pass a filter, in order.
func (c *collection) matching(filter *pb.Filter) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.points)), func(id string) bool { return !c.passes(id, filter) })
}

func (c *collection) passes(id string, filter *pb.Filter) bool {
	meets := func(condition *pb.Condition) bool {
		if listed := condition.GetHasId(); listed != nil {
			return slices.ContainsFunc(listed.GetHasId(), func(other *pb.PointId) bool { return other.GetUuid() == id })
		}
		field := condition.GetField()
		value := c.points[id].payload[field.GetKey()]
		return value != nil && slices.ContainsFunc(append([]*pb.Value{value}, value.GetListValue().GetValues()...),
			func(value *pb.Value) bool { return matches(value, field) })
	}
	return !slices.ContainsFunc(filter.GetMust(), func(condition *pb.Condition) bool { return !meets(condition) }) &&
		!slices.ContainsFunc(filter.GetMustNot(), meets)
}

func matches(value *pb.Value, field *pb.FieldCondition) bool {
	match := field.GetMatch()
	switch kind := value.GetKind().(type) {
	case *pb.Value_StringValue:
		return kind.StringValue == match.GetKeyword() || slices.Contains(match.GetKeywords().GetStrings(), kind.StringValue)
	case *pb.Value_IntegerValue:
		if field.GetRange() != nil {
			return float64(kind.IntegerValue) < field.GetRange().GetLt()
		} else if one, ok := match.GetMatchValue().(*pb.Match_Integer); ok {
			return one.Integer == kind.IntegerValue
		}
		return slices.Contains(match.GetIntegers().GetIntegers(), kind.IntegerValue)
	}
	return false
}

func (c *collection) selected(selector *pb.PointsSelector) []string {
	if filter := selector.GetFilter(); filter != nil {
		return c.matching(filter)
	}
	var ids []string
	for _, id := range selector.GetPoints().GetIds() {
		ids = append(ids, id.GetUuid())
	}
	return ids
}

func (c *collection) retrieved(id string, fields *pb.WithPayloadSelector) *pb.RetrievedPoint {
	payload := maps.Clone(c.points[id].payload)
	maps.DeleteFunc(payload, func(field string, _ *pb.Value) bool { return !slices.Contains(fields.GetInclude().GetFields(), field) })
	return &pb.RetrievedPoint{Id: pb.NewIDUUID(id), Payload: payload}
}

// setVectors refuses what Qdrant refuses.
func (c *collection) setVectors(p *point, vectors *pb.Vectors) error {
	if vectors == nil {
		return status.Error(codes.InvalidArgument, "Expected some vectors")
	}
	for name, vector := range vectors.GetVectors().GetVectors() {
		indices := vector.GetSparse().GetIndices()
		dense := c.layout.GetVectorsConfig().GetParamsMap().GetMap()[name]
		if dense == nil && c.layout.GetSparseVectorsConfig().GetMap()[name] == nil ||
			int(dense.GetSize()) != len(vector.GetDense().GetData()) ||
			len(slices.Compact(slices.Sorted(slices.Values(indices)))) != len(vector.GetSparse().GetValues()) {
			return status.Errorf(codes.InvalidArgument, "Wrong input: the vector %s", name)
		}
		p.vectors[name] = vector
	}
	return nil
}

// score is the dot product with a query. A sparse vector that shares no index with it has none.
func (p *point) score(name string, query *pb.VectorInput) (sum float32, ok bool) {
	vector := p.vectors[name]
	for d, x := range vector.GetDense().GetData() {
		sum, ok = sum+x*query.GetDense().GetData()[d], true
	}
	for i, index := range vector.GetSparse().GetIndices() {
		if at, found := slices.BinarySearch(query.GetSparse().GetIndices(), index); found {
			sum, ok = sum+vector.GetSparse().GetValues()[i]*query.GetSparse().GetValues()[at], true
		}
	}
	return sum, ok
}
