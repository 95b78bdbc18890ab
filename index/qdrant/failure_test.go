package qdrant_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	pb "github.com/qdrant/go-client/qdrant"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"provd/corpus"
	"provd/document"
	"provd/index"
	"provd/index/indextest"
	"provd/index/qdrant"
	"provd/index/qdrant/cluster"
	"provd/index/qdrant/qdranttest"
)

// through returns the address of database c by a new node, which shows each call to intercept.
func through(t *testing.T, nodes *qdranttest.Cluster, intercept func(request any, serve func() (any, error)) (any, error)) string {
	t.Helper()
	node, _ := nodes.Node(t, grpc.UnaryInterceptor(func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (any, error) {
		if intercept == nil {
			return handler(ctx, request)
		}
		return intercept(request, func() (any, error) { return handler(ctx, request) })
	}))
	return "qdrant://" + node + "/c"
}

// interrupted runs a change whose process dies after its nth write, for every n, and lets check look at what is left.
func interrupted(t *testing.T, before []document.Document, change func(index.Database) error, check func(*qdranttest.Cluster, *qdrant.Database)) {
	t.Helper()
	for n, finished := int64(1), false; !finished; n++ {
		nodes := qdranttest.NewCluster()
		db := connect(t, through(t, nodes, nil), index.Options{})
		indextest.Ingest(t, db, before...)
		var writes atomic.Int64
		dying := connect(t, through(t, nodes, func(request any, serve func() (any, error)) (any, error) {
			if writes.Load() >= n {
				return nil, status.Error(codes.Aborted, "killed")
			} else if _, ok := request.(interface{ GetWait() bool }); ok {
				writes.Add(1)
			}
			return serve()
		}), index.Options{})
		_ = change(dying) // it may have got far enough
		finished = writes.Load() < n
		check(nodes, db)
	}
}

func TestAnIngestKilledAtAnyWriteIsWholeOrAbsentAndResumes(t *testing.T) {
	before, after := docsOf(1, 200, 30), docsOf(2, 1300, 40)
	after[1].Meta = before[1].Meta
	want := slices.Concat(after, before[:1])
	interrupted(t, before, func(db index.Database) error {
		_, err := db.Ingest(t.Context(), index.Stream(after...), index.IngestOptions{})
		return err
	}, func(nodes *qdranttest.Cluster, db *qdrant.Database) {
		if must(db.Stats(t.Context())).Documents == len(before) {
			checkHolds(t, db, before, after...)
		} else {
			checkHolds(t, db, want, before...)
		}
		indextest.Ingest(t, db, after...)
		checkHolds(t, db, want, before...)
		if records := nodes.Points("c_documents"); len(records) != len(want) || len(nodes.Points("c")) != 2+12+1 {
			t.Fatalf("%d records and %d passages are stored", len(records), len(nodes.Points("c")))
		}
	})
}

func TestAForgetKilledAtAnyWriteLeavesNothingOnceRunAgain(t *testing.T) {
	docs := docsOf(3, 200, 1300)
	forget := func(db index.Database) error {
		_, err := db.Forget(t.Context(), index.Request{Selector: index.Selector{Domains: []string{"example.org"}}})
		return err
	}
	interrupted(t, docs, forget, func(nodes *qdranttest.Cluster, db *qdrant.Database) {
		must(0, forget(db))
		if left := slices.Concat(nodes.Points("c"), nodes.Points("c_documents"), nodes.Points("c_counts")); len(left) > 0 {
			t.Fatalf("%d points are left", len(left))
		}
	})
}

func TestForgetAndCompactFindWhatAKilledIngestLeft(t *testing.T) {
	kept, lost := docsOf(4, 50), docsOf(5, 300, 300)
	interrupted(t, kept, func(db index.Database) error {
		_, err := db.Ingest(t.Context(), index.Stream(lost...), index.IngestOptions{})
		return err
	}, func(nodes *qdranttest.Cluster, db *qdrant.Database) {
		must(db.Forget(t.Context(), index.Request{Selector: index.Selector{IDs: []string{lost[0].ID}}}))
		if left := fmt.Sprint(nodes.Points("c"), nodes.Points("c_documents")); strings.Contains(left, lost[0].ID) || strings.Count(left, "text:") > 2 {
			t.Fatalf("left: %s", left)
		}
		receipt := must(db.Compact(t.Context()))
		if len(nodes.Points("c_documents")) != receipt.Documents || nodes.Values("c_counts", "run") != 1 {
			t.Fatalf("%+v, with pages of %d runs", receipt, nodes.Values("c_counts", "run"))
		}
	})
}

func TestAWriteWhoseReplyIsLostCountsOnce(t *testing.T) {
	var writes atomic.Int64
	db := connect(t, through(t, qdranttest.NewCluster(), func(request any, serve func() (any, error)) (any, error) {
		reply, err := serve()
		if _, ok := request.(*pb.UpsertPoints); ok && writes.Add(1)%2 == 1 {
			return nil, status.Error(codes.Unavailable, "lost")
		}
		return reply, err
	}), index.Options{})
	docs := docsOf(6, 100, 200)
	if got := indextest.Ingest(t, db, docs...); got.Added != 2 {
		t.Errorf("got %+v", got)
	}
	checkHolds(t, db, docs)
	must(0, db.State().Apply(t.Context(), index.Change{Key: "n", Add: 3}))
	if got := must(db.State().Get(t.Context(), "n")); string(got) != "3" {
		t.Errorf("the counter is %s", got)
	}
}

func TestReadersOutliveANodeAndAMerge(t *testing.T) {
	nodes, docs := qdranttest.NewCluster(), docsOf(7, 100, 100)
	first, stop := nodes.Node(t)
	second, _ := nodes.Node(t)
	writer := connect(t, "qdrant://"+second+"/c", index.Options{})
	indextest.Ingest(t, writer, docs[0])
	indextest.Ingest(t, writer, docs[1])
	s := indextest.Snapshot(t, connect(t, "qdrant://"+first+","+second+"/c", index.Options{}))
	stop()
	must(writer.Compact(t.Context()))
	for _, d := range docs {
		if ids := found(t, s, d.Text, corpus.ExactSpans); !slices.Equal(ids, []string{d.ID}) {
			t.Errorf("%s found %v", d.ID, ids)
		}
	}
}

func TestAFailedOrEmptyReadIsNeverAQuietMiss(t *testing.T) {
	nodes, docs := qdranttest.NewCluster(), docsOf(8, 100)
	indextest.Ingest(t, connect(t, through(t, nodes, nil), index.Options{}), docs...)
	for _, broken := range []string{"c", "c_documents", "c_counts", "c_counts empty", "c empty"} {
		name, empty := strings.CutSuffix(broken, " empty")
		db := connect(t, through(t, nodes, func(request any, serve func() (any, error)) (any, error) {
			if get, ok := request.(*pb.GetPoints); !ok || get.GetCollectionName() != name {
				return serve()
			} else if empty {
				return &pb.GetResponse{}, nil
			}
			return nil, status.Error(codes.FailedPrecondition, "the shard has no active replica")
		}), index.Options{})
		if got, err := indextest.Snapshot(t, db).Search(t.Context(), queryOf(docs[0].Text, corpus.AllSignals)); err == nil {
			t.Errorf("without %s: got %+v", broken, got.Candidates)
		}
	}
}

func TestOpenSaysWhatIsWrong(t *testing.T) {
	nodes := qdranttest.NewCluster()
	open, _ := nodes.Node(t)
	locked, _ := nodes.Node(t, grpc.UnaryInterceptor(func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (any, error) {
		if !slices.Equal(metadata.ValueFromIncomingContext(ctx, "api-key"), []string{"right"}) {
			return nil, status.Error(codes.Unauthenticated, "Invalid API key")
		}
		return handler(ctx, request)
	}))
	stopped, stop := nodes.Node(t)
	stop()
	connect(t, "qdrant://"+open+"/c", index.Options{})
	t.Setenv(cluster.KeyVariable, "wrong")
	for address, want := range map[string]string{
		open: "name a collection", open + "/c?shards=0": "give a number", open + "/c?api_key=k": "no option", "k@" + open + "/c": "no user or key",
		",/c": "not a Qdrant node", open + "/c_counts": "belongs to something else", open + "/c?tls=true": "does not answer",
		stopped + "/c": "does not answer", locked + "/c": "check QDRANT_API_KEY",
	} {
		if _, err := qdrant.Open(t.Context(), "qdrant://"+address, index.Options{Create: true}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", address, err, want)
		}
	}
	t.Setenv(cluster.KeyVariable, "right")
	if _, err := qdrant.Open(t.Context(), "qdrant://"+locked+"/absent", index.Options{}); !errors.Is(err, index.ErrNoDatabase) {
		t.Errorf("an absent database gave %v", err)
	}
	// Connect dials nothing.
	if _, err := cluster.Connect(must(cluster.Parse("qdrant://node.invalid/c"))); err == nil {
		t.Error("the key would have been sent in the clear")
	}
}

func TestACollectionThatAnotherJobIsMakingIsWaitedFor(t *testing.T) {
	var unseen atomic.Int64
	db := connect(t, through(t, qdranttest.NewCluster(), func(request any, serve func() (any, error)) (any, error) {
		reply, err := serve()
		if _, ok := request.(*pb.CreateCollection); ok {
			unseen.Store(1)
			return nil, status.Error(codes.AlreadyExists, "another job was quicker")
		} else if _, ok := request.(*pb.CollectionExistsRequest); ok && unseen.Add(-1) >= 0 {
			return &pb.CollectionExistsResponse{}, nil
		}
		return reply, err
	}), index.Options{})
	docs := docsOf(6, 100)
	indextest.Ingest(t, db, docs...)
	checkHolds(t, db, docs)
}
