package disk

import (
	"context"
	"time"

	"github.com/gofrs/flock"
)

// retryDelay is short beside the quickest thing that a lock is held for.
const retryDelay = 5 * time.Millisecond

// TryLock takes the lock of that name, which excludes other goroutines as well
// as other processes and ends with the process. unlock is nil if it is taken.
func (f Folder) TryLock(name string) (unlock func(), err error) {
	err = f.Do("lock", name, func(path string) error {
		lock := flock.New(path, flock.SetPermissions(fileMode))
		locked, err := lock.TryLock()
		if locked {
			unlock = func() { _ = lock.Close() } // closing the file frees the lock whatever it returns
		}
		return err
	})
	return unlock, err
}

// Lock waits for a lock.
func (f Folder) Lock(ctx context.Context, name string) (unlock func(), err error) {
	for {
		if unlock, err = f.TryLock(name); unlock != nil || err != nil {
			return unlock, err
		}
		if err := Pause(ctx); err != nil {
			return nil, err
		}
	}
}

// Pause waits between two tries for a lock.
func Pause(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(retryDelay):
		return nil
	}
}
