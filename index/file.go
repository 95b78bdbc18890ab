package index

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"iter"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/RoaringBitmap/roaring/v2"

	"provd/document"
	"provd/index/digest"
	"provd/index/disk"
	"provd/index/manifest"
	"provd/index/search"
	"provd/index/segment"
)

// users counts who still needs a mapped file.
type users struct{ count atomic.Int64 }

func (u *users) join() { u.count.Add(1) }

// leave reports whether that was the last user.
func (u *users) leave() bool { return u.count.Add(-1) == 0 }

// file is an open segment, with what is derived from it. Every view that lists
// the segment shares it.
type file struct {
	*segment.Segment
	users

	labelsMu sync.Mutex
	// labels holds, sorted, the first four bytes of each label
	// above the number of its document.
	labels []uint64

	searchMu sync.Mutex
	search   *search.Index
}

// openFile opens a segment and checks that it is the one the manifest means.
func openFile(folder disk.Folder, entry manifest.Segment) (*file, error) {
	f := &file{}
	err := folder.Do("open", entry.Name(), func(path string) (err error) {
		if f.Segment, err = segment.Open(path); err == nil && entry.Checksum != "" && f.Checksum() != entry.Checksum {
			_ = f.Close()
			return fmt.Errorf("%s: %w: it is not the file that the manifest lists", path, ErrCorrupt)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	f.join()
	return f, nil
}

func (f *file) release() {
	if !f.leave() {
		return
	}
	// Both were only read, so a failure to close loses nothing.
	if f.search != nil {
		_ = f.search.Close()
	}
	_ = f.Close()
}

// metas yields the metadata of every document, deleted or not, in order.
func (f *file) metas(ctx context.Context) iter.Seq2[document.Meta, error] {
	return func(yield func(document.Meta, error) bool) {
		for n := range f.Len() {
			meta, err := f.Meta(n)
			if err == nil {
				err = ctx.Err()
			}
			if !yield(meta, err) || err != nil {
				return
			}
		}
	}
}

func labelPrefix(label digest.Sum) uint64 { return uint64(binary.BigEndian.Uint32(label[:])) << 32 }

// mayHave returns the documents that have one of the labels, and seldom a few
// more. The first call reads all metadata, so it pays only in a server.
func (f *file) mayHave(ctx context.Context, labels digest.Set) (*roaring.Bitmap, error) {
	f.labelsMu.Lock()
	defer f.labelsMu.Unlock()
	if f.labels == nil {
		var table []uint64
		n := uint64(0)
		for meta, err := range f.metas(ctx) {
			if err != nil {
				return nil, err
			}
			for _, label := range digest.Labels(&meta) {
				table = append(table, labelPrefix(label)|n)
			}
			n++
		}
		slices.Sort(table)
		f.labels = table
	}
	found := roaring.New()
	for label := range labels {
		prefix := labelPrefix(label)
		for i, _ := slices.BinarySearch(f.labels, prefix); i < len(f.labels) && f.labels[i]>>32 == prefix>>32; i++ {
			found.Add(uint32(f.labels[i]))
		}
	}
	return found, nil
}

// part is a segment as one manifest lists it.
type part struct {
	*file
	entry   manifest.Segment
	deleted *roaring.Bitmap
}

// live returns the numbers of the documents that are not deleted.
func (p *part) live() *roaring.Bitmap { return roaring.Flip(p.deleted, 0, uint64(p.Len())) }

// documents calls use with each live document and its number.
func (p *part) documents(ctx context.Context, use func(n uint32, doc *document.Document) error) error {
	for n := range roaring.Values(p.live()) {
		doc, err := p.Document(int(n))
		if err = cmp.Or(err, ctx.Err()); err == nil {
			err = use(n, &doc)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
