package ingest

import (
	"context"
	"fmt"
	"os"

	"provd/ingest/input"
)

// lister finds the files of a stream.
type lister func(context.Context) ([]input.File, error)

func listPaths(paths []string, opts Options) lister {
	return func(ctx context.Context) ([]input.File, error) {
		shard := opts.Shard
		if shard != (Shard{}) && (shard.Index < 0 || shard.Index >= shard.Count) {
			return nil, fmt.Errorf("there is no shard with index %d among %d", shard.Index, shard.Count)
		}
		if opts.Stdin == nil {
			opts.Stdin = os.Stdin
		}
		files, err := input.List(ctx, paths, opts.Stdin, opts.Exclude)
		var part []input.File
		for i := shard.Index; i < len(files); i += max(shard.Count, 1) {
			part = append(part, files[i])
		}
		return part, err
	}
}

// settings digests the options that shape documents.
func (o Options) settings() string {
	return digest(fmt.Sprintf("%q %q %q %q %t", o.Fields, o.License, o.Publisher, o.DateOrder, o.Background))
}

// skippable returns the earlier accounts of the files that may be skipped if
// their bytes prove unchanged.
func (o Options) skippable(files []input.File) map[string]File {
	if o.Known == nil {
		return nil
	}
	accounts, settings := map[string]File{}, o.settings()
	for _, f := range files {
		if known, ok := o.Known(f.Path); ok && known.Size == f.Size && known.Rejected == 0 && known.Settings == settings {
			accounts[f.Path] = known
		}
	}
	return accounts
}

// unchanged compares content, since modification times survive edits and
// hashing is some thirty times as fast as ingesting.
func unchanged(ctx context.Context, f input.File, known File) bool {
	if f.ETag != "" {
		return f.ETag == known.ETag
	}
	s, err := f.Open(ctx)
	if err != nil {
		return false
	}
	defer s.Close()
	sum, err := s.Sum()
	return err == nil && sum == known.SHA256
}

// totalSize returns the stored bytes of all files, or 0 if one is a pipe.
func totalSize(files []input.File) (total int64, hasPipe bool) {
	for _, f := range files {
		if f.Size < 0 {
			return 0, true
		}
		total += f.Size
	}
	return total, false
}
