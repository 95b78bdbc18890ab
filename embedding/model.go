// Package embedding turns words into vectors with a static model: one table
// row a token, summed. It fetches, derives and caches that table, and holds the
// SIMD kernels that compare vectors and their sign codes. Every result is the
// same, bit for bit, on every CPU. A model may have a Server beside it, which
// supplies the vectors that are stored.
//
// It imports no other package of provd.
package embedding

import (
	"encoding/hex"
	"math"

	"github.com/edsrzf/mmap-go"
)

// Dim is the number of dimensions of every model.
const Dim = 256

// Row is a row of a model's table. It means something only to the model whose
// AppendRows gave it.
type Row uint32

// Model is a static embedding model. It is safe for concurrent use.
type Model struct {
	header  *header
	slots   []slot
	table   [][Dim]int8
	mapping mmap.MMap // nil where the table is on the heap
	server  *Server
}

// ID is the SHA-256, in hex, of the vocabulary and the derived table. Vectors
// of models with different IDs cannot be compared. With a Server, the ID is as
// long, and stands for that server's model.
func (m *Model) ID() string {
	if m.server != nil {
		return m.server.id
	}
	return hex.EncodeToString(m.header.id[:])
}

// Name is the model's name on the hub, the name of the folder it came from, or its Server's URL.
func (m *Model) Name() string {
	if m.server != nil {
		return m.server.name
	}
	if m.ID() == DefaultID {
		return DefaultName
	}
	return string(m.header.name[:m.header.nameLength])
}

// Close releases the table. No other call may run beside it or follow it. A
// model that serves until the process ends need not be closed.
func (m *Model) Close() error {
	mapping := m.mapping
	*m = Model{}
	if mapping == nil {
		return nil
	}
	return mapping.Unmap()
}

// Embed sets v to the sum of rows, scaled to unit length. Each row already
// carries its token's weight.
func (m *Model) Embed(v *Vector, rows []Row) {
	var total [Dim]float64 // whole numbers, so the sums are exact
	for len(rows) > 0 {
		n := min(len(rows), maxSummedRows)
		m.sum(v, rows[:n])
		for i, x := range v {
			total[i] += float64(x)
		}
		rows = rows[n:]
	}
	toUnit(v[:], total[:])
}

// Code returns the code of the vector that Embed gives for rows, several times
// faster.
func (m *Model) Code(rows []Row) Code {
	var v Vector
	if len(rows) <= maxSummedRows {
		m.sum(&v, rows)
	} else {
		m.Embed(&v, rows)
	}
	return v.Code()
}

// RowCosine returns the similarity of two single tokens, whatever their weights.
func (m *Model) RowCosine(a, b Row) float32 {
	var x, y Vector
	m.sum(&x, []Row{a})
	m.sum(&y, []Row{b})
	cpu := fastest()
	squares := float64(cpu.dot(x[:], x[:])) * float64(cpu.dot(y[:], y[:]))
	if squares == 0 {
		return 0
	}
	return float32(float64(cpu.dot(x[:], y[:])) / math.Sqrt(squares))
}

// sum sets v to the plain sum of at most maxSummedRows rows.
func (m *Model) sum(v *Vector, rows []Row) {
	for _, row := range rows {
		_ = &m.table[row] // the kernels check no bounds
	}
	fastest().sum(v, m.table, rows)
}
