package embedding

import "math"

// Vector has unit length in fixed point, or is all zero for a text with no
// known word.
type Vector [Dim]int16

// Code holds a vector's signs: bit i%64 of word i/64 is set where dimension i
// is positive. The zero Code belongs to a text with no known word.
type Code [Dim / 64]uint64

// one is 1.0 in fixed point. Its square leaves a spare bit in an int32, so the
// dot product of two unit vectors cannot overflow.
const one = math.MaxInt16

// Code returns the signs of v.
func (v *Vector) Code() Code { return fastest().signs(v) }

// Cosine returns the similarity of two vectors, from -1 to 1; it is 0 if either
// is all zero.
func Cosine(a, b *Vector) float32 {
	return max(-1, min(1, float32(fastest().dot(a[:], b[:]))/(one*one)))
}

// Distances sets out[i] to the Hamming distance from q to codes[i]. out must be
// at least as long as codes.
func Distances(q Code, codes []Code, out []uint16) {
	fastest().distances(&q, codes, out[:len(codes)])
}

// Nearest returns the index of the first code at the lowest Hamming distance
// from q, or -1 if there are no codes.
func Nearest(q Code, codes []Code) (index int) {
	var block [512]uint16 // stays in the first-level cache between the two passes
	cpu := fastest()
	index, lowest := -1, uint16(Dim+1)
	for start := 0; start < len(codes); start += len(block) {
		n := min(len(block), len(codes)-start)
		cpu.distances(&q, codes[start:start+n], block[:n])
		if i := cpu.firstLowest(block[:n]); block[i] < lowest {
			index, lowest = start+i, block[i]
		}
	}
	return index
}

// toUnit writes x to unit, scaled to length one, and returns the length of x.
// No positive value rounds to zero, so the two have the same signs.
func toUnit(unit []int16, x []float64) (length float64) {
	length = math.Sqrt(dotFloats(x, x))
	if length == 0 {
		clear(unit)
		return 0
	}
	scale := one / length
	unit = unit[:len(x)]
	for i, value := range x {
		// The offset makes truncation round to nearest without a branch.
		const offset = one + 1
		rounded := int32(float64(value*scale)+(offset+0.5)) - offset
		if rounded == 0 && value > 0 {
			rounded = 1
		}
		unit[i] = int16(rounded)
	}
	return length
}
