package index

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"provd/embedding"
	"provd/index/manifest"
)

// sharedModel is a loaded model, which is closed when its last user lets go.
// A nil *sharedModel is no model.
type sharedModel struct {
	model *embedding.Model
	users
}

func (m *sharedModel) get() *embedding.Model {
	if m == nil {
		return nil
	}
	return m.model
}

func (m *sharedModel) id() string {
	if m == nil {
		return ""
	}
	return m.model.ID()
}

func (m *sharedModel) release() {
	if m != nil && m.leave() {
		_ = m.model.Close() // it only unmaps a file that was read
	}
}

// models keeps the models that a database has loaded, until it is closed.
type models struct {
	mu     sync.Mutex
	loaded map[string]*sharedModel
	// missed tells of a missing model once.
	missed sync.Once
}

// load returns a model that the caller must release.
func (m *models) load(ctx context.Context, options embedding.Options) (*sharedModel, error) {
	name := cmp.Or(options.Dir, options.ID)
	if shared := m.keep(name, nil); shared != nil {
		return shared, nil
	}
	// No lock is held here, because readers must not wait for a download.
	model, err := embedding.Load(ctx, options)
	if err != nil {
		return nil, err
	}
	shared := &sharedModel{model: model}
	shared.join()
	defer shared.release()
	return m.keep(name, shared), nil
}

// keep joins the model of a name. If there is none yet, the offered one becomes it.
func (m *models) keep(name string, offered *sharedModel) *sharedModel {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.loaded[name] == nil {
		if offered == nil {
			return nil
		}
		m.loaded[name] = offered
		offered.join()
	}
	m.loaded[name].join()
	return m.loaded[name]
}

func (m *models) release() {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, shared := range m.loaded {
		shared.release()
	}
	clear(m.loaded)
}

// loadModel returns the model that the options name, or else the one of the
// manifest, or else the default. It is nil if that cannot be had.
func (db *Local) loadModel(ctx context.Context, m *manifest.Manifest, download bool) (*sharedModel, error) {
	if db.options.NoModel {
		return nil, nil
	}
	options := db.options.Model
	options.Download = options.Download && download
	if options.Dir == "" {
		options.ID = cmp.Or(options.ID, m.ModelID, embedding.DefaultID)
	}
	model, err := db.models.load(ctx, options)
	if errors.Is(err, embedding.ErrUnavailable) && ctx.Err() == nil {
		db.models.missed.Do(func() { db.options.notice(fmt.Sprintf("Working without embeddings: %v.", err)) })
		return nil, nil
	}
	return model, err
}

// ownModel is loadModel for all but reindex: it refuses another model than the manifest's.
func (db *Local) ownModel(ctx context.Context, m *manifest.Manifest, download bool) (*sharedModel, error) {
	model, err := db.loadModel(ctx, m, download)
	if model != nil && m.ModelID != "" && model.id() != m.ModelID {
		defer model.release()
		return nil, fmt.Errorf("%s: %w, %s (%.12s), not %s (%.12s): leave out --model, or switch with provd reindex",
			db.folder.Path, ErrOtherModel, m.ModelName, m.ModelID, model.get().Name(), model.id())
	}
	return model, err
}
