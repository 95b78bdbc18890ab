// Package state keeps a server's keys, jobs and usage in Badger, which only one
// process can open. While a server has it, the others ask the server through an
// owner-only socket. Of provd it may import kv, disk and the leaf packages.
package state

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/dgraph-io/badger/v4"

	"provd/index/disk"
	"provd/index/kv"
)

// memTableBytes lets one transaction hold more than a megabyte.
const memTableBytes = 8 << 20

// MaxAtomicChanges is well within what one Badger transaction holds.
const MaxAtomicChanges = 4096

// Item is a key with its value.
type Item struct {
	Key   string
	Value []byte
}

// Change deletes a key if Delete is set, sets it if Value is not empty, and
// otherwise adds Add to the counter at that key. No addition is lost to a
// concurrent one. A counter starts at 0, and its value reads as decimal digits.
type Change struct {
	Key    string
	Value  []byte
	Delete bool
	Add    int64
}

// store is the open Badger database.
type store struct {
	*kv.Store
	// writing keeps two additions to one counter apart.
	writing sync.Mutex
}

func openStore(database disk.Folder) (*store, error) {
	folder := database.Sub(FolderName)
	if err := folder.MakePrivate(); err != nil {
		return nil, err
	}
	db, err := kv.Open(folder, memTableBytes)
	if err != nil {
		return nil, err
	}
	return &store{Store: db}, nil
}

// answer carries out a request.
func (s *store) answer(r *request) (items []Item, err error) {
	switch r.Operation {
	case opGet:
		err = s.View(func(txn *badger.Txn) error {
			value, err := kv.Value(txn, []byte(r.Key))
			items = []Item{{r.Key, value}}
			return err
		})
	case opScan:
		items, err = s.scan(r.Key)
	case opApply:
		err = s.apply(r.Changes)
	case opVerify:
		err = s.VerifyChecksum()
	default:
		err = fmt.Errorf("the server does not know the operation %q", r.Operation)
	}
	return items, err
}

func (s *store) scan(prefix string) (items []Item, err error) {
	err = s.View(func(txn *badger.Txn) error {
		cursor := txn.NewIterator(badger.IteratorOptions{Prefix: []byte(prefix)})
		defer cursor.Close()
		for cursor.Rewind(); cursor.Valid(); cursor.Next() {
			value, err := cursor.Item().ValueCopy(nil)
			if err != nil {
				return err
			}
			items = append(items, Item{string(cursor.Item().Key()), value})
		}
		return nil
	})
	return items, err
}

func (s *store) apply(changes []Change) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	size := 0
	for _, change := range changes {
		size += len(change.Key) + len(change.Value)
	}
	// What earlier changes left in the memory table has yet to be written, too.
	if err := s.NeedRoom(int64(size) + memTableBytes/3); err != nil {
		return err
	}
	for chunk := range slices.Chunk(changes, MaxAtomicChanges) {
		if err := s.commit(chunk); err != nil {
			return err
		}
	}
	return nil
}

// commit makes the changes in one transaction, or in halves if they do not fit one.
func (s *store) commit(changes []Change) error {
	err := s.Update(func(txn *badger.Txn) error {
		for _, change := range changes {
			if err := change.apply(txn); err != nil {
				return err
			}
		}
		return nil
	})
	if half := len(changes) / 2; half > 0 && errors.Is(err, badger.ErrTxnTooBig) {
		if err = s.commit(changes[:half]); err == nil {
			err = s.commit(changes[half:])
		}
	}
	return err
}

func (c Change) apply(txn *badger.Txn) error {
	key := []byte(c.Key)
	value, err := kv.Value(txn, key)
	if err == nil {
		value, err = c.Applied(value)
	}
	switch {
	case err != nil:
		return err
	case value == nil:
		return txn.Delete(key)
	}
	return txn.Set(key, value)
}

// Applied returns what the change makes of its key's value; nil is none.
func (c Change) Applied(value []byte) ([]byte, error) {
	switch {
	case c.Delete:
		return nil, nil
	case len(c.Value) > 0:
		return c.Value, nil
	}
	count, err := strconv.ParseInt(cmp.Or(string(value), "0"), 10, 64)
	if err != nil {
		return nil, fmt.Errorf("adding to %q: %w", c.Key, err)
	}
	return strconv.AppendInt(nil, count+c.Add, 10), nil
}
