package index

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync/atomic"

	"github.com/RoaringBitmap/roaring/v2"

	"provd/document"
	"provd/embedding"
	"provd/index/digest"
	"provd/index/disk"
	"provd/index/manifest"
	"provd/index/rules"
	"provd/index/segment"
)

// view is the Snapshot of a Local database: one manifest, with its files open.
type view struct {
	*segment.Set
	users
	manifest     *manifest.Manifest
	stamp        manifest.Stamp
	parts        []*part
	model        *sharedModel
	restrictions *rules.Rules
	// serving says that the view will be asked often enough to pay for tables.
	serving bool
	// modelErr is why the model is refused. Only a Snapshot needs it.
	modelErr error
	tallied  atomic.Pointer[Stats]
}

// Snapshot implements Database.
func (db *Local) Snapshot(ctx context.Context) (Snapshot, error) {
	v, err := db.view(ctx)
	if err != nil {
		return nil, err
	}
	if v.modelErr != nil {
		v.Release()
		return nil, v.modelErr
	}
	return v, nil
}

// view returns the current view, which the caller must release.
func (db *Local) view(ctx context.Context) (*view, error) {
	stamp, err := manifest.Peek(db.folder)
	if err != nil {
		return nil, err
	}
	db.mu.Lock()
	defer db.mu.Unlock()
	if db.closed {
		return nil, fmt.Errorf("%s: %w", db.folder.Path, fs.ErrClosed)
	}
	if db.current == nil || db.current.stamp != stamp {
		var next *view
		err := withManifest(db.folder, func(m *manifest.Manifest, stamp manifest.Stamp) (err error) {
			// The view outlives this call, so the caller's deadline must not leave it without a model.
			next, err = db.openView(context.WithoutCancel(ctx), m, stamp)
			return err
		})
		if err != nil {
			return nil, err
		}
		if db.current != nil {
			db.current.Release()
		}
		db.current = next
	}
	db.current.join()
	return db.current, nil
}

// refresh lets go of the files that the manifest no longer lists.
func (db *Local) refresh(ctx context.Context) error {
	v, err := db.view(ctx)
	if err == nil {
		v.Release()
	}
	return err
}

// withManifest calls use with the current manifest, and again with the next if
// a writer removes one of its files first.
func withManifest(folder disk.Folder, use func(*manifest.Manifest, manifest.Stamp) error) error {
	for {
		m, stamp, err := manifest.Read(folder)
		if err != nil {
			return err
		}
		if err = use(m, stamp); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if now, peekErr := manifest.Peek(folder); peekErr != nil || now == stamp {
			return err
		}
	}
}

func (db *Local) openView(ctx context.Context, m *manifest.Manifest, stamp manifest.Stamp) (_ *view, err error) {
	v := &view{manifest: m, stamp: stamp, serving: db.options.Serve}
	v.join()
	defer func() {
		if err != nil {
			v.Release()
		}
	}()
	if v.restrictions, err = readRules(db.folder, m.Restrictions); err != nil {
		return nil, err
	}
	var parts []segment.Part
	for _, entry := range m.Segments {
		p, err := openPart(db.folder, entry, db.current)
		if err != nil {
			return nil, err
		}
		v.parts = append(v.parts, p)
		parts = append(parts, segment.Part{Segment: p.Segment})
		if !p.deleted.IsEmpty() {
			parts[len(parts)-1].Deleted = p.deleted
		}
	}
	if m.ModelID != "" {
		v.model, v.modelErr = db.ownModel(ctx, m, false)
	}
	v.Set = segment.NewSet(parts, v.model.get(), v.amend)
	return v, nil
}

// openPart shares the file with an earlier view, if there is one that has it.
func openPart(folder disk.Folder, entry manifest.Segment, earlier *view) (p *part, err error) {
	p = &part{entry: entry, deleted: roaring.New()}
	if len(entry.Deleted) > 0 {
		if err := p.deleted.UnmarshalBinary(entry.Deleted); err != nil {
			return nil, fmt.Errorf("%s: %w: %w", folder.Join(manifest.Name), ErrCorrupt, err)
		}
	}
	if earlier != nil {
		if known := earlier.part(entry.Number); known != nil && known.entry.Checksum == entry.Checksum {
			p.file = known.file
			p.join()
			return p, nil
		}
	}
	p.file, err = openFile(folder, entry)
	return p, err
}

// part returns the part of a segment number, or nil. Numbers ascend.
func (v *view) part(number uint32) *part {
	i, found := slices.BinarySearchFunc(v.parts, number, func(p *part, n uint32) int { return cmp.Compare(p.entry.Number, n) })
	if !found {
		return nil
	}
	return v.parts[i]
}

func readRules(folder disk.Folder, list manifest.List) (*rules.Rules, error) {
	data, err := list.Read(folder)
	if err != nil {
		return nil, err
	}
	return rules.Decode(data)
}

func (v *view) amend(meta *document.Meta) {
	if v.restrictions.Covers(meta) {
		meta.Tier = document.OptedOut
	}
}

// hasVectors reports whether there are documents, and vectors for all of them.
func (v *view) hasVectors() bool {
	return len(v.parts) > 0 && !slices.ContainsFunc(v.parts, func(p *part) bool { return p.ModelID() == "" })
}

func (v *view) Model() *embedding.Model { return v.model.get() }

func (v *view) HasOptOuts() bool { return v.restrictions.Len() > 0 }

func (v *view) Fingerprint() string {
	return Fingerprint(v.manifest.Records, v.manifest.Restrictions.SHA256, v.manifest.ModelID)
}

// Fingerprint makes that of a Snapshot from the total of its digest.Record sums, the
// SHA-256 in hex of its encoded restrictions ("" without any) and its model's id.
func Fingerprint(records digest.Sum, restrictions, modelID string) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendln(nil, records, restrictions, modelID)))
}

func (v *view) Release() {
	if v.leave() {
		for _, p := range v.parts {
			p.release()
		}
		v.model.release()
	}
}
