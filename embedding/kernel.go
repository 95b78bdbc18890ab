package embedding

import (
	"math/bits"
	"slices"
)

// instructionSet selects the kernels. Each set includes those before it, and
// all give the results of the portable kernels in this file.
type instructionSet int

const portable instructionSet = 0

const (
	// maxSummedRows is how many int8 rows always add up within an int16.
	maxSummedRows = 256
	// dotStep divides the length of every slice given to dot.
	dotStep = 32
)

func sumPortable(v *Vector, table [][Dim]int8, rows []Row) {
	// Four dimensions share a word, each biased to be positive so that none
	// borrows from its neighbour.
	const signBits, evenBytes = 0x8080808080808080, 0x00ff00ff00ff00ff
	var even, odd [Dim / 8]uint64
	for _, row := range rows {
		for i, word := range rowWords(&table[row]) {
			word ^= signBits
			even[i] += word & evenBytes
			odd[i] += word >> 8 & evenBytes
		}
	}
	bias := int16(len(rows) * 128)
	for i := range Dim / 2 {
		shift := i % 4 * 16
		v[2*i] = int16(even[i/4]>>shift) - bias
		v[2*i+1] = int16(odd[i/4]>>shift) - bias
	}
}

func signsPortable(v *Vector) (code Code) {
	for i, x := range v {
		code[i/64] |= uint64(-int64(x)) >> 63 << (i % 64)
	}
	return code
}

func dotPortable(a, b []int16) (sum int32) {
	b = b[:len(a)]
	for i, x := range a {
		sum += int32(x) * int32(b[i])
	}
	return sum
}

func distancesPortable(q *Code, codes []Code, out []uint16) {
	for i := range codes {
		c := &codes[i]
		out[i] = uint16(bits.OnesCount64(q[0]^c[0]) + bits.OnesCount64(q[1]^c[1]) +
			bits.OnesCount64(q[2]^c[2]) + bits.OnesCount64(q[3]^c[3]))
	}
}

func firstLowestPortable(values []uint16) int {
	return slices.Index(values, slices.Min(values))
}
