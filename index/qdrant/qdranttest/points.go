package qdranttest

import (
	"cmp"
	"context"
	"maps"
	"slices"

	pb "github.com/qdrant/go-client/qdrant"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

type pointsService struct {
	pb.UnimplementedPointsServer
	*Cluster
}

type writeRequest interface {
	GetCollectionName() string
	GetWait() bool
}

func (s pointsService) write(request writeRequest, operation func(*collection) error) (*pb.PointsOperationResponse, error) {
	result := &pb.UpdateResult{Status: pb.UpdateStatus_Acknowledged}
	if request.GetWait() {
		result.Status = pb.UpdateStatus_Completed
	}
	return &pb.PointsOperationResponse{Result: result}, s.with(request.GetCollectionName(), operation)
}

func (s pointsService) CreateFieldIndex(_ context.Context, request *pb.CreateFieldIndexCollection) (*pb.PointsOperationResponse, error) {
	return s.write(request, func(*collection) error { return nil })
}

func (s pointsService) Upsert(_ context.Context, request *pb.UpsertPoints) (*pb.PointsOperationResponse, error) {
	return s.write(request, func(c *collection) error {
		for _, given := range request.GetPoints() {
			id, p := given.GetId().GetUuid(), &point{given.GetPayload(), map[string]*pb.Vector{}}
			if err := c.setVectors(p, given.GetVectors()); err != nil {
				return err
			}
			if c.points[id] == nil || c.passes(id, request.GetUpdateFilter()) {
				c.points[id] = p
			}
		}
		return nil
	})
}

func (s pointsService) UpdateVectors(_ context.Context, request *pb.UpdatePointVectors) (*pb.PointsOperationResponse, error) {
	return s.write(request, func(c *collection) error {
		for _, given := range request.GetPoints() {
			p := c.points[given.GetId().GetUuid()]
			if p == nil {
				return status.Error(codes.NotFound, "Not found: No point with that id found")
			}
			if err := c.setVectors(p, given.GetVectors()); err != nil {
				return err
			}
		}
		return nil
	})
}

func (s pointsService) SetPayload(_ context.Context, request *pb.SetPayloadPoints) (*pb.PointsOperationResponse, error) {
	return s.write(request, func(c *collection) error {
		for _, id := range c.matching(request.GetPointsSelector().GetFilter()) {
			maps.Copy(c.points[id].payload, request.GetPayload())
		}
		return nil
	})
}

func (s pointsService) Delete(_ context.Context, request *pb.DeletePoints) (*pb.PointsOperationResponse, error) {
	return s.write(request, func(c *collection) error {
		for _, id := range c.selected(request.GetPoints()) {
			delete(c.points, id)
		}
		return nil
	})
}

func (s pointsService) Get(_ context.Context, request *pb.GetPoints) (*pb.GetResponse, error) {
	reply := &pb.GetResponse{}
	return reply, s.with(request.GetCollectionName(), func(c *collection) error {
		for _, id := range request.GetIds() {
			if c.points[id.GetUuid()] != nil {
				reply.Result = append(reply.Result, c.retrieved(id.GetUuid(), request.GetWithPayload()))
			}
		}
		return nil
	})
}

func (s pointsService) Scroll(_ context.Context, request *pb.ScrollPoints) (*pb.ScrollResponse, error) {
	reply := &pb.ScrollResponse{}
	return reply, s.with(request.GetCollectionName(), func(c *collection) error {
		ids := c.matching(request.GetFilter())
		first, _ := slices.BinarySearch(ids, request.GetOffset().GetUuid())
		for _, id := range ids[first:] {
			if len(reply.Result) == int(request.GetLimit()) {
				reply.NextPageOffset = pb.NewIDUUID(id)
				break
			}
			reply.Result = append(reply.Result, c.retrieved(id, request.GetWithPayload()))
		}
		return nil
	})
}

func (s pointsService) QueryBatch(_ context.Context, request *pb.QueryBatchPoints) (*pb.QueryBatchResponse, error) {
	reply := &pb.QueryBatchResponse{}
	return reply, s.with(request.GetCollectionName(), func(c *collection) error {
		for _, query := range request.GetQueryPoints() {
			var hits []*pb.ScoredPoint
			for _, id := range c.matching(query.GetFilter()) {
				score, ok := c.points[id].score(query.GetUsing(), query.GetQuery().GetNearest())
				if ok && (query.ScoreThreshold == nil || score > query.GetScoreThreshold()) {
					hits = append(hits, &pb.ScoredPoint{Id: pb.NewIDUUID(id), Score: score})
				}
			}
			slices.SortStableFunc(hits, func(a, b *pb.ScoredPoint) int { return cmp.Compare(b.GetScore(), a.GetScore()) })
			reply.Result = append(reply.Result, &pb.BatchResult{Result: hits[:min(len(hits), int(query.GetLimit()))]})
		}
		return nil
	})
}
