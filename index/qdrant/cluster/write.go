package cluster

import (
	"context"
	"slices"

	pb "github.com/qdrant/go-client/qdrant"
	"google.golang.org/grpc/codes"
)

// Every write returns once it is applied, and may be repeated.

// ordered sends a write through one replica, so that all replicas apply writes in one order.
func ordered() *pb.WriteOrdering { return &pb.WriteOrdering{Type: pb.WriteOrderingType_Medium} }

// writeSeconds is how long Qdrant may take to apply a write.
const writeSeconds = uint64(callTimeout / 1e9)

func (c Collection) completed(reply *pb.PointsOperationResponse, err error) error {
	if state := reply.GetResult().GetStatus(); err == nil && state != pb.UpdateStatus_Completed {
		return &Error{c.client.address, codes.Aborted, "a write ended as " + state.String()}
	}
	return err
}

// Put stores points that no other process writes.
func (c Collection) Put(ctx context.Context, list []*pb.PointStruct) error {
	for chunk := range slices.Chunk(list, pointsPerCall) {
		if err := c.upsert(ctx, &pb.UpsertPoints{Points: chunk}); err != nil {
			return err
		}
	}
	return nil
}

func (c Collection) upsert(ctx context.Context, request *pb.UpsertPoints) error {
	request.CollectionName, request.Wait, request.Timeout = c.name, new(true), new(writeSeconds)
	return c.completed(c.client.grpc.Points().Upsert(ctx, request))
}

// PutVectors replaces the vectors of points, which must exist.
func (c Collection) PutVectors(ctx context.Context, list []*pb.PointVectors) error {
	for chunk := range slices.Chunk(list, pointsPerCall) {
		if err := c.completed(c.client.grpc.Points().UpdateVectors(ctx, &pb.UpdatePointVectors{
			CollectionName: c.name, Wait: new(true), Timeout: new(writeSeconds), Points: chunk,
		})); err != nil {
			return err
		}
	}
	return nil
}

// Amend sets fields of those of the points that exist and meet a condition.
func (c Collection) Amend(ctx context.Context, ids []ID, condition *pb.Condition, fields Payload) error {
	for chunk := range slices.Chunk(ids, pointsPerCall) {
		filter := &pb.Filter{Must: []*pb.Condition{pb.NewHasID(points(chunk)...), condition}}
		if err := c.completed(c.client.grpc.Points().SetPayload(ctx, &pb.SetPayloadPoints{
			CollectionName: c.name, Wait: new(true), Timeout: new(writeSeconds), Ordering: ordered(),
			Payload: fields, PointsSelector: pb.NewPointsSelectorFilter(filter),
		})); err != nil {
			return err
		}
	}
	return nil
}

// Delete removes those of the points that exist.
func (c Collection) Delete(ctx context.Context, ids []ID) error {
	for chunk := range slices.Chunk(ids, 8*pointsPerCall) {
		if err := c.delete(ctx, pb.NewPointsSelectorIDs(points(chunk))); err != nil {
			return err
		}
	}
	return nil
}

// DeleteWhere removes the points that a filter matches.
func (c Collection) DeleteWhere(ctx context.Context, filter *pb.Filter) error {
	return c.delete(ctx, pb.NewPointsSelectorFilter(filter))
}

func (c Collection) delete(ctx context.Context, selector *pb.PointsSelector) error {
	return c.completed(c.client.grpc.Points().Delete(ctx, &pb.DeletePoints{
		CollectionName: c.name, Wait: new(true), Timeout: new(writeSeconds), Ordering: ordered(), Points: selector,
	}))
}
