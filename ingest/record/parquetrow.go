package record

import (
	"cmp"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"math"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// rowAssembler rebuilds nested rows from the repetition and definition levels of
// the leaf columns it is asked for, and touches no others.
type rowAssembler struct {
	open    func(column int) parquet.Pages
	cursors []*cursor
	size    int   // of the last row
	err     error // ends the file
}

func (a *rowAssembler) next(columns []*parquet.Column) (Object, error) {
	a.size = 0
	if fields := a.object(columns); a.size <= MaxSize {
		return fields, nil
	}
	return nil, ErrTooLarge
}

func (a *rowAssembler) close() {
	for _, c := range a.cursors {
		if c != nil {
			parquet.Release(c.page)
			_ = c.pages.Close() // only read
		}
	}
}

// peek returns the next value of the first leaf under a column.
func (a *rowAssembler) peek(c *parquet.Column) (parquet.Value, error) {
	for !c.Leaf() {
		c = c.Columns()[0]
	}
	if a.cursors[c.Index()] == nil {
		a.cursors[c.Index()] = &cursor{pages: a.open(c.Index())}
	}
	return a.cursors[c.Index()].peek()
}

// take consumes one value of every leaf under a column, and returns the last.
func (a *rowAssembler) take(c *parquet.Column) (v parquet.Value) {
	for _, child := range c.Columns() {
		v = a.take(child)
	}
	if c.Leaf() {
		var err error
		if v, err = a.peek(c); err != nil {
			a.err = cmp.Or(a.err, err)
			return v
		}
		cursor := a.cursors[c.Index()]
		cursor.values = cursor.values[1:]
	}
	return v
}

func (a *rowAssembler) object(columns []*parquet.Column) Object {
	fields := make(Object, len(columns))
	for i, c := range columns {
		fields[i] = Field{c.Name(), a.field(c)}
	}
	return fields
}

func (a *rowAssembler) field(c *parquet.Column) any {
	next, err := a.peek(c)
	if a.err = cmp.Or(a.err, err); a.err != nil || next.DefinitionLevel() < c.MaxDefinitionLevel() {
		if a.take(c); c.Repeated() {
			return []any{}
		}
		return nil
	}
	if !c.Repeated() {
		return a.element(c)
	}
	var list []any
	for more := true; more && a.err == nil; more = err == nil && next.RepetitionLevel() == c.MaxRepetitionLevel() {
		if v := a.element(c); a.size <= MaxSize {
			list = append(list, v)
		}
		if next, err = a.peek(c); !errors.Is(err, io.EOF) {
			a.err = cmp.Or(a.err, err)
		}
	}
	return list
}

// element reads one occurrence of a column, without the groups in which Parquet
// wraps lists and maps.
func (a *rowAssembler) element(c *parquet.Column) any {
	const valueSize = 16
	children := c.Columns()
	switch {
	case c.Leaf():
		v := leafValue(c.Type(), a.take(c))
		s, _ := v.(string)
		a.size += valueSize + len(s)
		return v
	case len(children) != 1:
	case children[0].Name() == "key_value" && children[0].Repeated():
		entries, _ := a.field(children[0]).([]any)
		fields := Object{}
		for _, entry := range entries {
			fields = append(fields, Field{String(AsObject(entry).Get("key")), AsObject(entry).Get("value")})
		}
		return fields
	case children[0].Repeated(), c.Repeated() && (c.Name() == "list" || c.Name() == "bag"):
		return a.field(children[0])
	}
	return a.object(children)
}

// leafValue gives times as RFC 3339, and nil for bytes that are not text.
func leafValue(t parquet.Type, v parquet.Value) any {
	const secondsPerDay, unixJulianDay = 24 * 60 * 60, 2440588
	if v.IsNull() {
		return nil
	}
	if logical := t.LogicalType(); logical != nil {
		switch logical := logical.Value.(type) {
		case *format.DateType:
			return time.Unix(int64(v.Int32())*secondsPerDay, 0).UTC().Format(time.DateOnly)
		case *format.TimestampType:
			perSecond := int64(time.Second / logical.Unit.Value.Duration())
			return time.Unix(v.Int64()/perSecond, 0).UTC().Format(time.RFC3339)
		case *format.UUIDType:
			h := hex.EncodeToString(v.ByteArray())
			return h[:8] + "-" + h[8:12] + "-" + h[12:16] + "-" + h[16:20] + "-" + h[20:]
		case *format.IntType:
			if !logical.IsSigned && v.Kind() == parquet.Int64 {
				return json.Number(strconv.FormatUint(v.Uint64(), 10))
			} else if !logical.IsSigned {
				return json.Number(strconv.FormatUint(uint64(v.Uint32()), 10))
			}
		}
	}
	switch v.Kind() {
	case parquet.Boolean:
		return v.Boolean()
	case parquet.Int32, parquet.Int64:
		return json.Number(v.String())
	case parquet.Int96:
		return time.Unix((int64(v.Int96()[2])-unixJulianDay)*secondsPerDay, v.Int96().Int64()).UTC().Format(time.RFC3339)
	case parquet.Float:
		return floatValue(float64(v.Float()), 32)
	case parquet.Double:
		return floatValue(v.Double(), 64)
	}
	if !utf8.Valid(v.ByteArray()) {
		return nil
	}
	return string(v.ByteArray())
}

func floatValue(f float64, bits int) any {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return nil
	}
	return json.Number(strconv.FormatFloat(f, 'f', -1, bits))
}
