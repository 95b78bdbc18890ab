package state

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"net"
	"sync"

	"provd/document"
	"provd/index/disk"
)

// PurgeFunc is what a server does when documents are erased.
type PurgeFunc func(ctx context.Context, erased []document.Meta) error

type server struct {
	store    *store
	purge    PurgeFunc
	listener net.Listener
	unlock   func()
	stop     context.CancelFunc
	running  sync.WaitGroup
}

// Serve keeps the state open until Close, and answers other processes.
func (s *State) Serve(ctx context.Context, purge PurgeFunc) error {
	unlock, conn, err := s.reach(ctx)
	if err != nil {
		return err
	} else if conn != nil {
		return errors.Join(fmt.Errorf("%s: another provd serves this database already", s.database.Path), conn.Close())
	}
	store, err := openStore(s.database)
	if err != nil {
		unlock()
		return err
	}
	listener, err := listen(s.database)
	if err != nil {
		defer unlock()
		return errors.Join(err, store.Close())
	}
	ctx, stop := context.WithCancel(context.WithoutCancel(ctx))
	s.server = &server{store: store, purge: purge, listener: listener, unlock: unlock, stop: stop}
	s.server.running.Go(func() { s.server.accept(ctx) })
	return nil
}

// Close ends Serve, if it was called.
func (s *State) Close() error {
	if s.server == nil {
		return nil
	}
	defer s.server.unlock()
	s.server.stop()
	err := s.server.listener.Close()
	s.server.running.Wait()
	return errors.Join(err, s.database.Remove(socketFolder), s.server.store.Close())
}

func (s *server) accept(ctx context.Context) {
	for {
		if conn, err := s.listener.Accept(); err == nil {
			s.running.Go(func() { s.handle(ctx, conn) })
		} else if disk.Pause(ctx) != nil { // an error such as too many open files passes
			return
		}
	}
}

func (s *server) handle(ctx context.Context, conn net.Conn) {
	defer func() { _ = conn.Close() }()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	var r request
	var answer response
	err := gob.NewDecoder(conn).Decode(&r)
	if err == nil && r.Operation == opPurge {
		err = s.purge(ctx, r.Erased)
	} else if err == nil {
		answer.Items, err = s.store.answer(&r)
	}
	if err != nil {
		answer.Err = err.Error()
	}
	_ = gob.NewEncoder(conn).Encode(answer) // the other side reports a lost answer
}
