package embedding

import (
	"math"
	"math/bits"
	"math/rand/v2"
)

// Project turns a Server's vector, of any length, into one that stores hold. It
// rotates it at random and keeps Dim dimensions, which moves a cosine by about 0.05.
func Project(vector []float32) (v Vector) {
	x := make([]float64, 1<<bits.Len(uint(max(Dim, len(vector))-1)))
	for d, value := range vector {
		x[d] = float64(value)
	}
	// The seed is part of the format. Two rounds mix even a vector with few large values.
	signs := rand.NewPCG(1, 1)
	for range 2 {
		for d := range x {
			x[d] *= 1 - 2*float64(signs.Uint64()>>63)
		}
		hadamard(x)
	}
	toUnit(v[:], x[:Dim])
	return v
}

func hadamard(x []float64) {
	for half := 1; half < len(x); half *= 2 {
		for start := 0; start < len(x); start += 2 * half {
			for d := start; d < start+half; d++ {
				x[d], x[d+half] = x[d]+x[d+half], x[d]-x[d+half]
			}
		}
	}
}

// Floats returns v as a unit vector, or all zeros.
func (v *Vector) Floats() []float32 {
	floats := make([]float32, Dim)
	for d, x := range v {
		floats[d] = float32(x) / one
	}
	return floats
}

// Dot returns the cosine of two of a Server's vectors.
func Dot(a, b []float32) float64 {
	var sum float64
	for d, x := range a {
		sum += float64(x) * float64(b[d])
	}
	return sum
}

// normalise scales a vector, in place, to unit length.
func normalise(vector []float32) []float32 {
	if length := math.Sqrt(Dot(vector, vector)); length > 0 {
		for d, x := range vector {
			vector[d] = float32(float64(x) / length)
		}
	}
	return vector
}

func recentre(unit, centre []float32) []float32 {
	for d := range unit {
		unit[d] -= centre[d]
	}
	return normalise(unit)
}

// Blend returns the unit vector midway between two of a Server's vectors.
func Blend(a, b []float32) []float32 {
	sum := make([]float32, len(a))
	for d := range sum {
		sum[d] = a[d] + b[d]
	}
	return normalise(sum)
}
