package cluster

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"math"
	"math/rand/v2"
	"net"
	"os"
	"sync/atomic"
	"time"

	pb "github.com/qdrant/go-client/qdrant"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/resolver"
	"google.golang.org/grpc/resolver/manual"
	"google.golang.org/grpc/status"
)

const (
	// A failed call is repeated after a pause that doubles from firstPause: for
	// about six seconds in all, which outlasts the election of a new leader.
	attempts   = 8
	firstPause = 50 * time.Millisecond
	// firstAttempts is for a cluster that has never answered, which is mostly a wrong address.
	firstAttempts = 3
	// callTimeout is for a node that is connected but stuck. Writes queue behind others'.
	callTimeout = 10 * time.Minute
	// connectTimeout bounds the wait for a node that drops packets.
	connectTimeout = 5 * time.Second
	// pingSeconds is how long a silent node is waited for, before and after it is pinged.
	pingSeconds = 15
)

// Client is a connection to a cluster, safe for concurrent use.
type Client struct {
	address Address
	// key is not left to the library, which warns of it on loopback too.
	key      string
	grpc     *pb.GrpcClient
	answered atomic.Bool
}

// Connect prepares a client, which spreads its calls over the nodes that are up.
func Connect(address Address) (*Client, error) {
	c := &Client{address: address, key: os.Getenv(KeyVariable)}
	var nodes resolver.State
	for _, host := range address.Hosts {
		nodes.Addresses = append(nodes.Addresses, resolver.Address{Addr: host, ServerName: host})
		name, _, _ := net.SplitHostPort(host)
		if c.key != "" && !address.TLS && name != "localhost" && !net.ParseIP(name).IsLoopback() {
			return nil, fmt.Errorf("%s: %s would cross the network in the clear: add ?tls=true", address, KeyVariable)
		}
	}
	list := manual.NewBuilderWithScheme("nodes")
	list.InitialState(nodes)
	reconnect := backoff.Config{BaseDelay: firstPause, Multiplier: 2, Jitter: 0.2, MaxDelay: time.Second}
	config := &pb.Config{
		Host: "nodes:///qdrant", UseTLS: address.TLS, SkipCompatibilityCheck: true,
		KeepAliveTime: pingSeconds, KeepAliveTimeout: pingSeconds,
		GrpcOptions: []grpc.DialOption{
			grpc.WithResolvers(list),
			grpc.WithDefaultServiceConfig(`{"loadBalancingConfig": [{"round_robin": {}}]}`),
			grpc.WithConnectParams(grpc.ConnectParams{Backoff: reconnect, MinConnectTimeout: connectTimeout}),
			grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)),
			grpc.WithChainUnaryInterceptor(c.retry),
		},
	}
	if address.CA != "" {
		pem, err := os.ReadFile(address.CA)
		if err != nil {
			return nil, err
		}
		config.TLSConfig = &tls.Config{RootCAs: x509.NewCertPool(), MinVersion: tls.VersionTLS13}
		if !config.TLSConfig.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("%s holds no PEM certificate", address.CA)
		}
	}
	var err error
	c.grpc, err = pb.NewGrpcClient(config)
	return c, err
}

// retry repeats a call, which every call of this package allows.
func (c *Client) retry(ctx context.Context, method string, request, reply any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
	if c.key != "" {
		ctx = metadata.AppendToOutgoingContext(ctx, "api-key", c.key)
	}
	for attempt := 1; ; attempt++ {
		limited, cancel := context.WithTimeout(ctx, callTimeout)
		err := invoke(limited, method, request, reply, conn, options...)
		cancel()
		if err == nil {
			c.answered.Store(true)
			return nil
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		failure := status.Convert(err)
		if !passing(failure.Code()) || attempt == attempts || attempt == firstAttempts && !c.answered.Load() {
			return &Error{c.address, failure.Code(), failure.Message()}
		}
		if err := Pause(ctx, attempt); err != nil {
			return err
		}
	}
}

// passing includes Internal, which is how a node reports that a peer has failed it.
func passing(code codes.Code) bool {
	return code == codes.Unavailable || code == codes.Internal || code == codes.Unknown ||
		code == codes.Canceled || code == codes.DeadlineExceeded || code == codes.ResourceExhausted
}

// Pause waits after a failed attempt, counted from 1, for a time that differs between callers.
func Pause(ctx context.Context, attempt int) error {
	pause := firstPause << (min(attempt, attempts) - 1)
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(pause/2 + rand.N(pause)):
		return nil
	}
}

// Error is a call's last failure.
type Error struct {
	Address Address
	Code    codes.Code
	Message string
}

func (e *Error) Error() string {
	switch {
	case e.Code == codes.Unauthenticated || e.Code == codes.PermissionDenied:
		return fmt.Sprintf("%s: Qdrant refuses the request (%s): check %s", e.Address, e.Message, KeyVariable)
	case passing(e.Code):
		return fmt.Sprintf("%s: all or part of the cluster does not answer over gRPC: %s", e.Address, e.Message)
	}
	return fmt.Sprintf("%s: %s", e.Address, e.Message)
}

// Close ends the connection.
func (c *Client) Close() error { return c.grpc.Close() }
