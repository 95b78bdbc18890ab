// Package qdranttest gives tests a Qdrant: the real one that the environment names,
// or else an in-process stand-in that speaks as much of its gRPC interface as provd uses.
// Of provd it imports nothing.
package qdranttest

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"

	pb "github.com/qdrant/go-client/qdrant"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// Variable names the environment variable with the host:port of a real server, without TLS or a key.
const Variable = "PROVD_TEST_QDRANT"

// Address returns the address of a database that does not exist yet, and is removed when the test ends.
func Address(tb testing.TB) string {
	tb.Helper()
	node, name := os.Getenv(Variable), "provd_test_"+rand.Text()
	if node == "" {
		node, _ = NewCluster().Node(tb)
	} else {
		tb.Cleanup(func() {
			if err := drop(node, name); err != nil {
				tb.Error(err)
			}
		})
	}
	return fmt.Sprintf("qdrant://%s/%s", node, name)
}

func drop(node, prefix string) error {
	host, port, _ := net.SplitHostPort(node)
	number, _ := strconv.Atoi(port)
	client, err := pb.NewClient(&pb.Config{Host: host, Port: number, SkipCompatibilityCheck: true})
	if err != nil {
		return err
	}
	defer client.Close()
	names, err := client.ListCollections(context.Background())
	for _, name := range names {
		if strings.HasPrefix(name, prefix) && err == nil {
			err = client.DeleteCollection(context.Background(), name)
		}
	}
	return err
}

// Cluster is the stand-in: collections in memory, which any number of nodes serve.
type Cluster struct {
	mu          sync.Mutex
	collections map[string]*collection
}

// NewCluster returns an empty cluster without nodes.
func NewCluster() *Cluster { return &Cluster{collections: map[string]*collection{}} }

// Node starts a node on loopback, which runs until stop is called or the test ends.
func (c *Cluster) Node(tb testing.TB, options ...grpc.ServerOption) (hostPort string, stop func()) {
	tb.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		tb.Fatal(err)
	}
	server := grpc.NewServer(append(options, grpc.MaxRecvMsgSize(1<<30))...)
	pb.RegisterCollectionsServer(server, collectionsService{Cluster: c})
	pb.RegisterPointsServer(server, pointsService{Cluster: c})
	go func() { _ = server.Serve(listener) }() // it returns when stopped
	tb.Cleanup(server.Stop)
	return listener.Addr().String(), server.Stop
}

// Points returns the points of a collection, each as its payload prints.
func (c *Cluster) Points(name string) (printed []string) {
	_ = c.with(name, func(in *collection) error { // a missing collection has none
		for _, p := range in.points {
			printed = append(printed, fmt.Sprint(p.payload))
		}
		return nil
	})
	return printed
}

// Values counts the different values of a payload field in a collection.
func (c *Cluster) Values(name, field string) int {
	values := map[string]bool{}
	_ = c.with(name, func(in *collection) error { // a missing collection has none
		for _, p := range in.points {
			values[p.payload[field].String()] = true
		}
		return nil
	})
	return len(values)
}

// with runs one operation, apart from all others.
func (c *Cluster) with(name string, operation func(*collection) error) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.collections[name] == nil {
		return status.Errorf(codes.NotFound, "Not found: Collection `%s` doesn't exist!", name)
	}
	return operation(c.collections[name])
}

type collectionsService struct {
	pb.UnimplementedCollectionsServer
	*Cluster
}

func (s collectionsService) Create(_ context.Context, request *pb.CreateCollection) (*pb.CollectionOperationResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	name := request.GetCollectionName()
	if s.collections[name] != nil {
		return nil, status.Errorf(codes.AlreadyExists, "Wrong input: Collection `%s` already exists!", name)
	}
	s.collections[name] = &collection{layout: request, points: map[string]*point{}}
	return &pb.CollectionOperationResponse{Result: true}, nil
}

func (s collectionsService) CollectionExists(_ context.Context, request *pb.CollectionExistsRequest) (*pb.CollectionExistsResponse, error) {
	err := s.with(request.GetCollectionName(), func(*collection) error { return nil })
	return &pb.CollectionExistsResponse{Result: &pb.CollectionExists{Exists: err == nil}}, nil
}
