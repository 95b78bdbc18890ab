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

func (m *sharedModel) release() {
	if m != nil && m.leave() {
		_ = m.model.Close() // it only unmaps a file that was read
	}
}

// Models keeps the models that a database has loaded. The zero value is ready to use.
type Models struct {
	mu     sync.Mutex
	loaded map[string]*sharedModel
	// missed tells of a missing model once.
	missed sync.Once
}

// load returns a model that the caller must release.
func (m *Models) load(ctx context.Context, options embedding.Options) (*sharedModel, error) {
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
func (m *Models) keep(name string, offered *sharedModel) *sharedModel {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.loaded[name] == nil {
		if offered == nil {
			return nil
		}
		if m.loaded == nil {
			m.loaded = map[string]*sharedModel{}
		}
		m.loaded[name] = offered
		offered.join()
	}
	m.loaded[name].join()
	return m.loaded[name]
}

// Close lets go of the models.
func (m *Models) Close() {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, shared := range m.loaded {
		shared.release()
	}
	clear(m.loaded)
}

// choose returns the model that the options name, or else the stored one, or
// else the default. It is nil if that cannot be had.
func (m *Models) choose(ctx context.Context, o *Options, stored ModelInfo, download bool) (*sharedModel, error) {
	if o.NoModel {
		return nil, nil
	}
	options := o.Model
	options.Download = options.Download && download
	if options.ID == "" {
		options.ID, options.Name = cmp.Or(stored.ID, embedding.DefaultID), stored.Name
	}
	model, err := m.load(ctx, options)
	if errors.Is(err, embedding.ErrUnavailable) && ctx.Err() == nil {
		m.missed.Do(func() { o.notice(fmt.Sprintf("Working without embeddings: %v.", err)) })
		return nil, nil
	}
	return model, err
}

// Load returns the model that a database with a stored one should use, or nil if
// it cannot be had. The model is valid until Close.
func (m *Models) Load(ctx context.Context, options *Options, stored ModelInfo, download bool) (*embedding.Model, error) {
	model, err := m.choose(ctx, options, stored, download)
	defer model.release()
	return model.get(), err
}

// Admits returns ErrOtherModel if a model is not that of a database's vectors. Either may be absent.
func (stored ModelInfo) Admits(database string, model *embedding.Model) error {
	if model == nil || stored.ID == "" || model.ID() == stored.ID {
		return nil
	}
	return fmt.Errorf("%s: %w, %s (%.12s), not %s (%.12s): leave out --model, or switch with provd reindex",
		database, ErrOtherModel, stored.Name, stored.ID, model.Name(), model.ID())
}

func (db *Local) loadModel(ctx context.Context, m *manifest.Manifest, download bool) (*sharedModel, error) {
	return db.models.choose(ctx, &db.options, modelInfo(m), download)
}

// ownModel is loadModel for all but reindex: it refuses another model than the manifest's.
func (db *Local) ownModel(ctx context.Context, m *manifest.Manifest, download bool) (*sharedModel, error) {
	model, err := db.loadModel(ctx, m, download)
	if err = cmp.Or(err, modelInfo(m).Admits(db.folder.Path, model.get())); err != nil {
		model.release()
		return nil, err
	}
	return model, nil
}
