package cluster

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/base64"
	"slices"
	"strings"

	pb "github.com/qdrant/go-client/qdrant"
	"github.com/zeebo/xxh3"
	"google.golang.org/grpc/codes"
)

// The payload of a cell.
const (
	keyField   = "key"
	valueField = "value"
	// StemsField must have a keyword index. It lists prefixes of the key.
	StemsField  = "stems"
	serialField = "serial"
	tokenField  = "token"
	trailField  = "trail"
)

// Qdrant does not say whether a conditional write took place. So each write draws
// a token, and a cell keeps the last trailTokens of them for their writers to find.
const (
	tokenBytes  = 12
	trailTokens = 64
)

// Cells is a key-value store in a collection, with compare-and-swap.
type Cells struct{ Collection }

// Cell is one version of a key's value.
type Cell struct {
	Key string
	// Value is nil if the key has none.
	Value []byte
	// Serial counts the writes.
	Serial int64
	// trail holds the tokens, the newest first.
	trail string
}

// Token is different for every version of a cell.
func (c Cell) Token() string { return c.trail[:min(len(c.trail), tokenBytes)] }

func cellID(key string) ID {
	hash := xxh3.HashString128(key)
	return ID{hash.Hi, hash.Lo}
}

// Bytes returns a payload value for any bytes.
func Bytes(data []byte) *pb.Value { return pb.NewValueString(base64.StdEncoding.EncodeToString(data)) }

// BytesOf undoes Bytes.
func BytesOf(value *pb.Value) ([]byte, error) {
	return base64.StdEncoding.DecodeString(value.GetStringValue())
}

func cellOf(payload Payload) (Cell, error) {
	key, err := BytesOf(payload[keyField])
	cell := Cell{Key: string(key), Serial: payload[serialField].GetIntegerValue(), trail: payload[trailField].GetStringValue()}
	if err == nil && payload[valueField] != nil {
		cell.Value, err = BytesOf(payload[valueField])
	}
	return cell, err
}

// Read returns the cells of some keys.
func (c Cells) Read(ctx context.Context, keys ...string) ([]Cell, error) {
	return c.read(ctx, keys, serialField, trailField, valueField)
}

// Peek is Read without the values.
func (c Cells) Peek(ctx context.Context, keys ...string) ([]Cell, error) {
	return c.read(ctx, keys, serialField, trailField)
}

func (c Cells) read(ctx context.Context, keys []string, fields ...string) ([]Cell, error) {
	ids := cellIDs(keys)
	found, err := c.Get(ctx, ids, fields...)
	cells := make([]Cell, len(keys))
	for i := 0; i < len(keys) && err == nil; i++ {
		cells[i], err = cellOf(found[ids[i]])
		cells[i].Key = keys[i]
	}
	return cells, err
}

func cellIDs(keys []string) []ID {
	ids := make([]ID, len(keys))
	for i, key := range keys {
		ids[i] = cellID(key)
	}
	return ids
}

// stemStep is the step between the indexed prefixes of a key, after the first few, which all are.
const stemStep = 8

// maxStem bounds the prefixes of a long key.
const maxStem = 64

func stem(prefix string) string {
	n := min(len(prefix), maxStem)
	if n > stemStep {
		n -= n % stemStep
	}
	return Bytes([]byte(prefix[:n])).GetStringValue()
}

// Scan returns the cells whose keys start with a prefix that is not empty, in key order.
func (c Cells) Scan(ctx context.Context, prefix string) (cells []Cell, err error) {
	filter := &pb.Filter{Must: []*pb.Condition{pb.NewMatchKeyword(StemsField, stem(prefix))}}
	for point, err := range c.Scroll(ctx, filter, keyField, valueField) {
		if err != nil {
			return nil, err
		}
		cell, err := cellOf(point.GetPayload())
		if err != nil {
			return nil, err
		}
		if strings.HasPrefix(cell.Key, prefix) {
			cells = append(cells, cell)
		}
	}
	slices.SortFunc(cells, func(a, b Cell) int { return strings.Compare(a.Key, b.Key) })
	return cells, nil
}

// Swap writes cells that were read and given new values, each only if nobody has
// written it since. It returns the keys of those that it has not written.
func (c Cells) Swap(ctx context.Context, cells ...Cell) (lost []string, err error) {
	for chunk := range slices.Chunk(cells, pointsPerCall) {
		request := &pb.UpsertPoints{Ordering: ordered()}
		var keys, before, after []string
		for _, cell := range chunk {
			token := rand.Text()[:tokenBytes]
			keys, before, after = append(keys, cell.Key), append(before, cell.Token()), append(after, token)
			request.Points = append(request.Points, cell.next(token))
		}
		request.UpdateFilter = &pb.Filter{Must: []*pb.Condition{pb.NewMatchKeywords(tokenField, before...)}}
		if err := c.upsert(ctx, request); err != nil {
			return nil, err
		}
		now, err := c.Peek(ctx, keys...)
		if err != nil {
			return nil, err
		}
		for i, cell := range now {
			switch {
			case strings.Contains(cell.trail, after[i]):
			case cell.Serial-chunk[i].Serial > trailTokens:
				return nil, &Error{c.client.address, codes.Aborted, "too many processes write at once to tell whether a write took place"}
			default:
				lost = append(lost, cell.Key)
			}
		}
	}
	return lost, nil
}

func (c Cell) next(token string) *pb.PointStruct {
	var stems []*pb.Value
	for n := 1; n <= min(len(c.Key), maxStem); n++ {
		if n <= stemStep || n%stemStep == 0 {
			stems = append(stems, pb.NewValueString(stem(c.Key[:n])))
		}
	}
	return &pb.PointStruct{Id: cellID(c.Key).Point(), Vectors: NoVectors(), Payload: Payload{
		keyField: Bytes([]byte(c.Key)), valueField: Bytes(c.Value), StemsField: pb.NewValueFromList(stems...),
		serialField: pb.NewValueInt(c.Serial + 1), tokenField: pb.NewValueString(token),
		trailField: pb.NewValueString(token + c.trail[:min(len(c.trail), (trailTokens-1)*tokenBytes)]),
	}}
}

// NoVectors is what a point without vectors must say.
func NoVectors() *pb.Vectors { return pb.NewVectorsMap(nil) }

// Edit gives each key the value that edit makes of its present one; nil is none.
// Where another process writes the key in between, edit is called again.
func (c Cells) Edit(ctx context.Context, keys []string, edit func(key string, value []byte) ([]byte, error)) error {
	for attempt := 1; ; attempt++ {
		cells, err := c.Read(ctx, keys...)
		if err != nil {
			return err
		}
		var changed []Cell
		var deleted []string
		for _, cell := range cells {
			before := cell.Value
			switch cell.Value, err = edit(cell.Key, before); {
			case err != nil:
				return err
			case bytes.Equal(cell.Value, before):
			case cell.Value == nil:
				deleted = append(deleted, cell.Key)
			default:
				changed = append(changed, cell)
			}
		}
		if err := c.Delete(ctx, cellIDs(deleted)); err != nil {
			return err
		}
		if keys, err = c.Swap(ctx, changed...); err != nil || len(keys) == 0 {
			return err
		}
		if err := Pause(ctx, min(attempt, 3)); err != nil {
			return err
		}
	}
}
