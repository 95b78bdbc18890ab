package embedding

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
)

// tensorFile is a safetensors file: an 8-byte length, a JSON header of that
// length, then the values. It may be cut short after the last tensor read.
type tensorFile struct {
	entries map[string]tensorEntry
	values  []byte
}

type tensorEntry struct {
	Type    string `json:"dtype"`
	Shape   []int  `json:"shape"`
	Offsets [2]int `json:"data_offsets"`
}

// matrix holds its values row by row. A list is a matrix of one column.
type matrix struct {
	rows, columns int
	values        []float32
}

func (m matrix) row(i int) []float32 { return m.values[i*m.columns : (i+1)*m.columns] }

func parseTensors(data []byte) (tensorFile, error) {
	if len(data) < 8 || binary.LittleEndian.Uint64(data) > uint64(len(data)-8) {
		return tensorFile{}, errors.New("not a safetensors file (if it is a Git LFS pointer, run git lfs pull)")
	}
	end := 8 + binary.LittleEndian.Uint64(data)
	file := tensorFile{values: data[end:]}
	if err := json.Unmarshal(data[8:end], &file.entries); err != nil {
		return tensorFile{}, fmt.Errorf("safetensors header: %w", err)
	}
	return file, nil
}

func (f tensorFile) has(name string) bool {
	_, ok := f.entries[name]
	return ok
}

// matrix decodes a tensor of one or two dimensions, with one row a token
// unless tokens is negative.
func (f tensorFile) matrix(name string, tokens int) (matrix, error) {
	entry := f.entries[name]
	size, decode := numberFormat(entry.Type)
	if decode == nil {
		return matrix{}, fmt.Errorf("tensor %s has the unsupported type %q", name, entry.Type)
	}
	start, end := entry.Offsets[0], entry.Offsets[1]
	if start < 0 || end < start || end > len(f.values) {
		return matrix{}, fmt.Errorf("tensor %s lies outside the file, which may be cut short", name)
	}
	shape, count := slices.Concat(entry.Shape, []int{1}), (end-start)/size
	if len(shape) < 2 || len(shape) > 3 || shape[0] < 1 || shape[1] < 1 ||
		count%shape[0] != 0 || count/shape[0] != shape[1] {
		return matrix{}, fmt.Errorf("tensor %s has %d values, which do not make a matrix of shape %v", name, count, entry.Shape)
	}
	if tokens >= 0 && shape[0] != tokens {
		return matrix{}, fmt.Errorf("tensor %s has %d rows, but the tokenizer has %d tokens", name, shape[0], tokens)
	}
	m := matrix{rows: shape[0], columns: shape[1], values: make([]float32, count)}
	for i := range m.values {
		m.values[i] = decode(f.values[start+i*size:])
		if x := float64(m.values[i]); math.IsNaN(x) || math.IsInf(x, 0) {
			return matrix{}, fmt.Errorf("tensor %s holds %v in row %d", name, x, i/m.columns)
		}
	}
	return m, nil
}

// numberFormat returns the size and decoder of the types that models are saved in.
func numberFormat(name string) (size int, decode func([]byte) float32) {
	order := binary.LittleEndian
	switch name {
	case "F64":
		return 8, func(b []byte) float32 { return float32(math.Float64frombits(order.Uint64(b))) }
	case "F32":
		return 4, func(b []byte) float32 { return math.Float32frombits(order.Uint32(b)) }
	case "F16":
		return 2, func(b []byte) float32 { return fromHalf(order.Uint16(b)) }
	case "I64":
		return 8, func(b []byte) float32 { return float32(int64(order.Uint64(b))) }
	case "I32":
		return 4, func(b []byte) float32 { return float32(int32(order.Uint32(b))) }
	case "I8":
		return 1, func(b []byte) float32 { return float32(int8(b[0])) }
	}
	return 0, nil
}

// fromHalf widens an IEEE 754 half-precision number.
func fromHalf(half uint16) float32 {
	const exponent = 0x7c00
	if half&exponent == exponent {
		return float32(math.NaN())
	}
	// The product corrects the exponent's bias, for subnormal numbers too.
	return math.Float32frombits(uint32(half&0x8000)<<16|uint32(half&0x7fff)<<13) * 0x1p112
}
