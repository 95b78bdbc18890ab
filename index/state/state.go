package state

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"time"

	"provd/document"
	"provd/index/disk"
)

// Names within a database's folder.
const (
	FolderName = "state"
	lockName   = "state.lock"
)

// patience is how long the lock may be held by a process that does not answer
// on the socket. A command holds it for milliseconds.
const patience = 30 * time.Second

// State is the state of one database, wherever it is open. It is safe for
// concurrent use, apart from Serve and Close.
type State struct {
	database disk.Folder
	server   *server // nil unless this process serves
}

// New returns the state of the database in a folder. It opens nothing.
func New(database disk.Folder) *State { return &State{database: database} }

// The operations of a request.
const (
	opGet    = "get"
	opScan   = "scan"
	opApply  = "apply"
	opVerify = "verify"
	opPurge  = "purge"
)

type request struct {
	Operation string
	Key       string
	Changes   []Change
	Erased    []document.Meta
}

// Get returns a key's value, or nil.
func (s *State) Get(ctx context.Context, key string) ([]byte, error) {
	items, err := s.do(ctx, &request{Operation: opGet, Key: key})
	if len(items) == 0 {
		return nil, err
	}
	return items[0].Value, err
}

// Scan returns the items whose keys start with prefix, in key order.
func (s *State) Scan(ctx context.Context, prefix string) ([]Item, error) {
	return s.do(ctx, &request{Operation: opScan, Key: prefix})
}

// Apply makes the changes, in order.
func (s *State) Apply(ctx context.Context, changes ...Change) error {
	if len(changes) == 0 {
		return nil
	}
	_, err := s.do(ctx, &request{Operation: opApply, Changes: changes})
	return err
}

// Verify checks every checksum.
func (s *State) Verify(ctx context.Context) error {
	_, err := s.do(ctx, &request{Operation: opVerify})
	return err
}

// Purge has the server, if there is one, call the function that it gave to Serve.
func (s *State) Purge(ctx context.Context, erased []document.Meta) (served bool, err error) {
	if s.server != nil {
		return true, s.server.purge(ctx, erased)
	}
	if !s.database.Exists(FolderName) {
		return false, nil
	}
	unlock, conn, err := s.reach(ctx)
	if conn == nil {
		if unlock != nil {
			unlock()
		}
		return false, err
	}
	_, err = ask(ctx, conn, &request{Operation: opPurge, Erased: erased})
	return true, err
}

func (s *State) do(ctx context.Context, r *request) ([]Item, error) {
	if s.server != nil {
		return s.server.store.answer(r)
	}
	if r.Operation != opApply && !s.database.Exists(FolderName) {
		return nil, nil
	}
	unlock, conn, err := s.reach(ctx)
	if err != nil {
		return nil, err
	} else if conn != nil {
		return ask(ctx, conn, r)
	}
	defer unlock()
	store, err := openStore(s.database)
	if err != nil {
		return nil, err
	}
	items, err := store.answer(r)
	return items, errors.Join(err, store.Close())
}

// reach waits until it has either the lock or a connection to the server that holds it.
func (s *State) reach(ctx context.Context) (unlock func(), conn net.Conn, err error) {
	for start := time.Now(); ; {
		if unlock, err = s.database.TryLock(lockName); unlock != nil || err != nil {
			return unlock, nil, err
		}
		if conn, err = dial(ctx, s.database); err == nil {
			return nil, conn, nil
		}
		if errors.Is(err, fs.ErrPermission) || time.Since(start) > patience {
			return nil, nil, fmt.Errorf("another process has %s and cannot be reached: %w", s.database.Join(FolderName), err)
		}
		if err := disk.Pause(ctx); err != nil {
			return nil, nil, err
		}
	}
}
