package embedding

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// ErrUnavailable means that the model is not in the cache and could not be
// downloaded. A folder that cannot be read is another error, since the user
// asked for that model by name.
var ErrUnavailable = errors.New("the embedding model is unavailable")

// Options says where to find a model.
type Options struct {
	// Dir is a folder with the tokenizer.json and model.safetensors of a
	// Model2Vec or BERT model, or the URL of a Server.
	Dir string
	// ID picks, where Dir is empty, a model that was loaded before, such as the
	// one a database records. If both are empty, the default model is loaded.
	ID string
	// Name is that model's name, which says where to find it if it is a URL.
	Name string
	// Download allows fetching the default model. Without it, the network is
	// never used.
	Download bool
	// Progress, if not nil, is called as the bytes of a download arrive.
	Progress func(done, total int64)
}

// Load returns a model. The first load derives its table and caches it; later
// ones map that file into memory.
func Load(ctx context.Context, o Options) (*Model, error) {
	if name := cmp.Or(o.Dir, o.Name); IsURL(name) {
		return loadServed(ctx, o, name)
	}
	if o.Dir != "" {
		m, err := loadFolder(o.Dir)
		if err != nil {
			return nil, fmt.Errorf("model folder %s: %w", o.Dir, err)
		}
		return m, nil
	}
	id := cmp.Or(o.ID, DefaultID)
	m, err := openCached(id)
	switch {
	case err == nil:
		return m, nil
	case id != DefaultID:
		return nil, fmt.Errorf("%w: model %.12s is not in the cache: pass its folder with --model", ErrUnavailable, id)
	case !o.Download && errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%w: %s is not in the cache", ErrUnavailable, DefaultName)
	case !o.Download:
		return nil, fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	table, err := download(ctx, o.Progress)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %s: %w", ErrUnavailable, DefaultName, err)
	}
	return keep(table), nil
}

func loadFolder(dir string) (*Model, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	paths := [...]string{filepath.Join(dir, tokenizerFile), filepath.Join(dir, weightsFile)}
	state := []byte(tableMagic)
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, fmt.Errorf("want %s and %s: %w", tokenizerFile, weightsFile, err)
		}
		state = fmt.Appendln(state, path, info.Size(), info.ModTime().UnixNano())
	}
	note := fmt.Sprintf("%x%s", sha256.Sum256(state), folderSuffix)
	if m, err := openNoted(note); err == nil {
		return m, nil
	}

	var contents [len(paths)][]byte
	for i, path := range paths {
		if contents[i], err = os.ReadFile(path); err != nil {
			return nil, err
		}
	}
	table, err := convert(filepath.Base(dir), contents[0], contents[1])
	if err != nil {
		return nil, err
	}
	m := keep(table)
	_ = writeCached(note, []byte(m.ID())) // only saves time
	return m, nil
}

// openNoted opens the table whose ID a file in the cache holds.
func openNoted(note string) (*Model, error) {
	path, err := cachePath(note)
	if err != nil {
		return nil, err
	}
	id, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return openCached(string(id))
}

// keep caches a new table and returns its model, which works just as well if
// the cache cannot be written.
func keep(table []byte) *Model {
	m := layOut(table)
	_ = writeCached(m.ID()+tableSuffix, table)
	return m
}
