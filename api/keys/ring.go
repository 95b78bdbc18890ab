package keys

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"provd/index"
)

// TokenPrefix starts every token, so that one is recognised where it should not be.
// A token is the prefix, the key's id, "_" and 128 random bits.
const TokenPrefix = "provd_"

const (
	statePrefix = "key/"
	idLength    = 10
)

// ErrUnknown means that no live key has the given token, id or name.
var ErrUnknown = errors.New("no such key")

// Ring is the keys of one database. It caches nothing, so a key that another
// process adds or revokes counts from the next request on.
type Ring struct{ state index.State }

// NewRing returns the keys kept in a State.
func NewRing(state index.State) *Ring { return &Ring{state} }

type storedKey struct {
	Key
	// Hash is the token's SHA-256. A token is random, so a slow hash would add nothing.
	Hash []byte `json:"hash"`
}

// Add stores a key, filling in its ID and Created, and returns the only copy of its token.
func (r *Ring) Add(ctx context.Context, key Key) (Key, string, error) {
	if err := key.Check(); err != nil {
		return Key{}, "", err
	}
	key.ID, key.Created = strings.ToLower(rand.Text()[:idLength]), now()
	token := TokenPrefix + key.ID + "_" + rand.Text()
	hash := sha256.Sum256([]byte(token))
	return key, token, r.put(ctx, storedKey{key, hash[:]})
}

// Lookup returns the live key that a token belongs to, or ErrUnknown.
func (r *Ring) Lookup(ctx context.Context, token string) (Key, error) {
	id, _, _ := strings.Cut(strings.TrimPrefix(token, TokenPrefix), "_")
	if len(id) != idLength || strings.ToValidUTF8(id, "") != id {
		return Key{}, ErrUnknown
	}
	value, err := r.state.Get(ctx, statePrefix+id)
	if err != nil || value == nil {
		return Key{}, cmp.Or(err, ErrUnknown)
	}
	var stored storedKey
	if err := json.Unmarshal(value, &stored); err != nil {
		return Key{}, fmt.Errorf("key %s is damaged: %w", id, err)
	}
	if hash := sha256.Sum256([]byte(token)); subtle.ConstantTimeCompare(hash[:], stored.Hash) != 1 {
		return Key{}, ErrUnknown
	}
	return stored.Key, nil
}

// List returns every key, revoked ones too, oldest first.
func (r *Ring) List(ctx context.Context) ([]Key, error) {
	items, err := r.state.Scan(ctx, statePrefix)
	if err != nil {
		return nil, err
	}
	list := make([]Key, len(items))
	for i, item := range items {
		if err := json.Unmarshal(item.Value, &list[i]); err != nil {
			return nil, fmt.Errorf("%s is damaged: %w", item.Key, err)
		}
	}
	slices.SortStableFunc(list, func(a, b Key) int { return a.Created.Compare(b.Created) })
	return list, nil
}

// Revoke ends the live key with an id or name. Its entry stays, without the
// hash, so that revoking the last key does not open a server to callers without one.
func (r *Ring) Revoke(ctx context.Context, idOrName string) (Key, error) {
	list, err := r.List(ctx)
	if err != nil {
		return Key{}, err
	}
	list = slices.DeleteFunc(list, func(key Key) bool {
		return !key.Revoked.IsZero() || idOrName == "" || key.ID != idOrName && key.Name != idOrName
	})
	switch len(list) {
	case 0:
		return Key{}, fmt.Errorf("%w: no live key has that id or name", ErrUnknown)
	case 1:
		list[0].Revoked = now()
		return list[0], r.put(ctx, storedKey{Key: list[0]})
	}
	return Key{}, fmt.Errorf("%d keys are named %q: give the id of one", len(list), idOrName)
}

func (r *Ring) put(ctx context.Context, key storedKey) error {
	value, err := json.Marshal(key)
	if err != nil {
		return err
	}
	return r.state.Apply(ctx, index.Change{Key: statePrefix + key.ID, Value: value})
}

func now() time.Time { return time.Now().UTC().Truncate(time.Second) }
