package cluster

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"iter"
	"slices"

	"github.com/google/uuid"
	pb "github.com/qdrant/go-client/qdrant"
	"google.golang.org/grpc/codes"
)

// pointsPerCall keeps a call short enough to repeat, and a reply to a few megabytes.
const pointsPerCall = 512

// ID names a point, as the two halves of a UUID.
type ID struct{ High, Low uint64 }

// Point returns the id as Qdrant takes it.
func (id ID) Point() *pb.PointId {
	var raw uuid.UUID
	binary.BigEndian.PutUint64(raw[:], id.High)
	binary.BigEndian.PutUint64(raw[8:], id.Low)
	return pb.NewIDUUID(raw.String())
}

// IDOf undoes Point. It is zero for a point that something else wrote.
func IDOf(point *pb.PointId) ID {
	raw, _ := uuid.Parse(point.GetUuid())
	return ID{binary.BigEndian.Uint64(raw[:]), binary.BigEndian.Uint64(raw[8:])}
}

func points(ids []ID) []*pb.PointId {
	list := make([]*pb.PointId, len(ids))
	for i, id := range ids {
		list[i] = id.Point()
	}
	return list
}

// Payload is the fields of a point.
type Payload = map[string]*pb.Value

// Collection is one collection of a cluster.
type Collection struct {
	client *Client
	name   string
}

// Collection returns the address's collection, with a suffix to its name.
func (c *Client) Collection(suffix string) Collection {
	return Collection{c, c.address.Collection + suffix}
}

// Exists reports whether the collection has been created.
func (c Collection) Exists(ctx context.Context) (bool, error) {
	reply, err := c.client.grpc.Collections().CollectionExists(ctx, &pb.CollectionExistsRequest{CollectionName: c.name})
	return reply.GetResult().GetExists(), err
}

// Create makes the collection and its payload indexes, or whatever is missing of
// them. It fills in the layout's name and, unless they are set, its shards and replicas.
func (c Collection) Create(ctx context.Context, layout *pb.CreateCollection, indexes map[string]pb.FieldType) error {
	layout.CollectionName = c.name
	if n := c.client.address.Shards; n > 0 {
		layout.ShardNumber = cmp.Or(layout.ShardNumber, &n)
	}
	if n := c.client.address.Replicas; n > 0 {
		layout.ReplicationFactor = &n
	}
	if _, err := c.client.grpc.Collections().Create(ctx, layout); err != nil {
		// Another process may have been quicker, for which Qdrant has several errors.
		if !c.appears(ctx) {
			return err
		}
	}
	for field, kind := range indexes {
		if err := c.completed(c.client.grpc.Points().CreateFieldIndex(ctx, &pb.CreateFieldIndexCollection{
			CollectionName: c.name, Wait: new(true), FieldName: field, FieldType: &kind,
		})); err != nil {
			return err
		}
	}
	return nil
}

// appears waits for a collection that another process is making. Nodes learn of it
// one by one, and calls go to each in turn.
func (c Collection) appears(ctx context.Context) bool {
	for seen, attempt := 0, 1; seen < len(c.client.address.Hosts); {
		if exists, err := c.Exists(ctx); exists {
			seen++
		} else if err != nil || attempt == attempts || Pause(ctx, attempt) != nil {
			return false
		} else {
			seen, attempt = 0, attempt+1
		}
	}
	return true
}

// IsMissing reports whether an error says that a collection or point does not exist.
func IsMissing(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.Code == codes.NotFound
}

// Get returns the named payload fields of those of the points that exist.
func (c Collection) Get(ctx context.Context, ids []ID, fields ...string) (map[ID]Payload, error) {
	found := make(map[ID]Payload, len(ids))
	for chunk := range slices.Chunk(ids, pointsPerCall) {
		reply, err := c.client.grpc.Points().Get(ctx, &pb.GetPoints{
			CollectionName: c.name, Ids: points(chunk), WithPayload: pb.NewWithPayloadInclude(fields...),
		})
		if err != nil {
			return nil, err
		}
		for _, point := range reply.GetResult() {
			found[IDOf(point.GetId())] = point.GetPayload()
		}
	}
	return found, nil
}

// Scroll yields the points that a filter matches, in order of id, with the named fields.
func (c Collection) Scroll(ctx context.Context, filter *pb.Filter, fields ...string) iter.Seq2[*pb.RetrievedPoint, error] {
	return func(yield func(*pb.RetrievedPoint, error) bool) {
		request := &pb.ScrollPoints{
			CollectionName: c.name, Filter: filter, Limit: new(uint32(pointsPerCall)), WithPayload: pb.NewWithPayloadInclude(fields...),
		}
		for {
			reply, err := c.client.grpc.Points().Scroll(ctx, request)
			if err != nil {
				yield(nil, err)
				return
			}
			for _, point := range reply.GetResult() {
				if !yield(point, nil) {
					return
				}
			}
			if request.Offset = reply.GetNextPageOffset(); request.Offset == nil {
				return
			}
		}
	}
}

// Hit is a point that a query found.
type Hit struct {
	ID    ID
	Score float32
}

// Query returns the hits of each query, best first and then by id.
func (c Collection) Query(ctx context.Context, queries []*pb.QueryPoints) ([][]Hit, error) {
	const queriesPerCall = 64
	var hits [][]Hit
	for chunk := range slices.Chunk(queries, queriesPerCall) {
		for _, query := range chunk {
			query.CollectionName = c.name
		}
		reply, err := c.client.grpc.Points().QueryBatch(ctx, &pb.QueryBatchPoints{CollectionName: c.name, QueryPoints: chunk})
		if err != nil {
			return nil, err
		}
		if len(reply.GetResult()) != len(chunk) {
			return nil, &Error{c.client.address, codes.Internal, "a query got no answer"}
		}
		for _, result := range reply.GetResult() {
			list := make([]Hit, len(result.GetResult()))
			for i, point := range result.GetResult() {
				list[i] = Hit{IDOf(point.GetId()), point.GetScore()}
			}
			slices.SortFunc(list, func(a, b Hit) int {
				return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.ID.High, b.ID.High), cmp.Compare(a.ID.Low, b.ID.Low))
			})
			hits = append(hits, list)
		}
	}
	return hits, nil
}
