package embedding

import (
	"context"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/go-retryablehttp"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"
)

// KeyVariable names the environment variable with the API key of a Server.
const KeyVariable = "PROVD_MODEL_KEY"

const (
	// textsPerRequest is the most that common servers accept by default.
	textsPerRequest = 32
	// parallelRequests keeps a server busy while replies are on their way.
	parallelRequests = 4
	// maxDrift is how many bits of its id may differ for a model to be the same:
	// other hardware or quantisation moves a few, and another model about half.
	maxDrift = Dim / 8
)

// IsURL reports whether a model's name is that of a Server.
func IsURL(name string) bool {
	return strings.HasPrefix(name, "http://") || strings.HasPrefix(name, "https://")
}

// Server is a model behind an OpenAI-compatible embeddings endpoint. It is safe for concurrent use.
type Server struct {
	name, endpoint, model string
	client                *retryablehttp.Client
	requests              *semaphore.Weighted
	// id is the Code of the first probe in hex, since a server tells nothing sure of its model.
	id string

	mu sync.Mutex
	// centre is nil until the server has been asked.
	centre []float32
}

// newServer reads a URL such as http://localhost:8080/v1?model=NAME.
func newServer(name string) (*Server, error) {
	u, err := url.Parse(name)
	if err != nil || u.Host == "" || u.User != nil {
		return nil, fmt.Errorf("give the model's URL as http://HOST:PORT/v1?model=NAME, and any key in %s", KeyVariable)
	}
	query := u.Query()
	s := &Server{name: name, model: query.Get("model"), client: newClient(), requests: semaphore.NewWeighted(parallelRequests)}
	query.Del("model")
	u.RawQuery, u.Path = query.Encode(), strings.TrimSuffix(strings.TrimSuffix(u.Path, "/"), "/embeddings")+"/embeddings"
	s.endpoint = u.String()
	return s, nil
}

// identify embeds the probes, and returns their centre and the model's id. That
// is the known one if the model has not changed.
func (s *Server) identify(ctx context.Context, known string) (centre []float32, id string, err error) {
	vectors, err := s.ask(ctx, probes())
	if err != nil {
		return nil, "", err
	}
	centre = make([]float32, len(vectors[0]))
	for _, vector := range vectors {
		if len(vector) != len(centre) {
			return nil, "", s.errorf("its vectors differ in length")
		}
		for d, x := range normalise(vector) {
			centre[d] += x / float32(len(vectors))
		}
	}
	projected := Project(recentre(vectors[0], centre))
	code := projected.Code()
	var old Code
	var distance [1]uint16
	if raw, err := hex.DecodeString(known); err == nil && len(raw) == binary.Size(old) {
		_, _ = binary.Decode(raw, binary.BigEndian, &old) // the size is right
		if Distances(old, []Code{code}, distance[:]); distance[0] <= maxDrift {
			return centre, known, nil
		}
	}
	raw, err := binary.Append(nil, binary.BigEndian, code)
	return centre, hex.EncodeToString(raw), err
}

func (s *Server) checkedCentre(ctx context.Context) ([]float32, error) {
	s.mu.Lock()
	known := s.centre
	s.mu.Unlock()
	if known != nil {
		return known, nil
	}
	centre, id, err := s.identify(ctx, s.id)
	if err != nil {
		return nil, err
	} else if id != s.id {
		return nil, s.errorf("it now serves another model than the database's: restore that, or switch with provd reindex --model")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.centre = centre
	return centre, nil
}

// Embed returns a unit vector for each text. What all of the model's vectors have
// in common is taken out, so that unrelated texts have a cosine near 0 in any model.
func (s *Server) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	if len(texts) == 0 {
		return nil, nil
	}
	centre, err := s.checkedCentre(ctx)
	if err != nil {
		return nil, err
	}
	vectors := make([][]float32, len(texts))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelRequests)
	for start := 0; start < len(texts); start += textsPerRequest {
		group.Go(func() error {
			answers, err := s.ask(ctx, tidy(texts[start:min(len(texts), start+textsPerRequest)]))
			for i, vector := range answers {
				if len(vector) != len(centre) {
					return s.errorf("its vectors differ in length")
				}
				vectors[start+i] = recentre(normalise(vector), centre)
			}
			return err
		})
	}
	return vectors, group.Wait()
}

// maxTextBytes is a long passage in any script. Tables and drawings make longer ones.
const maxTextBytes = 2048

// tidy undoes line wrapping, which some tokenizers would take for meaning.
func tidy(texts []string) []string {
	texts = slices.Clone(texts)
	for i, text := range texts {
		texts[i] = cutText(strings.Join(strings.Fields(text), " "), maxTextBytes)
	}
	return texts
}

func cutText(text string, size int) string {
	return strings.ToValidUTF8(text[:min(len(text), size)], "")
}

func (s *Server) errorf(format string, args ...any) error {
	return fmt.Errorf("embedding server %s: %w", s.name, fmt.Errorf(format, args...))
}
