package index

import (
	"context"

	"provd/index/disk"
)

// OpenFaulty is Open with a function that can fail each file operation.
func OpenFaulty(ctx context.Context, dir string, options Options, fault func(operation, path string) error) (*Local, error) {
	return open(ctx, disk.Folder{Path: dir, Volatile: true, Fault: fault}, options)
}
