package embedding

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"fmt"
	"os"
	"strings"
)

// probeText is sentences on unrelated subjects. They are part of the format: their
// mean is the centre of a Server's vectors, and the first one identifies its model.
//
//go:embed probes.txt
var probeText string

func probes() []string {
	return strings.FieldsFunc(probeText, func(r rune) bool { return r == '\n' || r == '\r' })
}

// serverSuffix marks the file in the cache which says that the user has named a server.
const serverSuffix = ".server"

// loadServed returns the default model with a server beside it.
func loadServed(ctx context.Context, o Options, name string) (*Model, error) {
	server, err := newServer(name)
	if err != nil {
		return nil, err
	}
	note := fmt.Sprintf("%x%s", sha256.Sum256([]byte(name)), serverSuffix)
	if o.Dir != "" {
		if server.centre, server.id, err = server.identify(ctx, o.ID); err != nil {
			return nil, err
		}
		_ = writeCached(note, nil) // without it, the server must be named again
	} else {
		// A database may come from anyone, and must not decide where the user's texts and key go.
		path, err := cachePath(note)
		if err == nil {
			_, err = os.Stat(path)
		}
		if err != nil {
			return nil, fmt.Errorf("%w: the vectors come from %s: pass that with --model once to allow sending texts there", ErrUnavailable, name)
		}
		server.id = o.ID
	}
	m, err := Load(ctx, Options{Download: o.Download, Progress: o.Progress})
	if err != nil {
		return nil, err
	}
	m.server = server
	return m, nil
}

// Server returns the server whose vectors are stored in place of the table's, or
// nil. The other methods, but for ID and Name, speak of the table either way.
func (m *Model) Server() *Server {
	if m == nil {
		return nil
	}
	return m.server
}
