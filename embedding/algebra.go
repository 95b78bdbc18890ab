package embedding

import (
	"cmp"
	"math"
	"slices"
)

const (
	// covarianceBlock is how many rows are multiplied at a time: few enough to
	// stay in the cache and keep their precision in fixed point.
	covarianceBlock = 16 * dotStep
	// orthogonalEnough is the cosine below which two components are left alone;
	// it is far below what an int8 table can show.
	orthogonalEnough = 1e-6
	// maxSweeps ends the search on a degenerate matrix; a real one takes about ten.
	maxSweeps = 30
)

// covariance returns the sum of the outer products of m's rows, each row first
// multiplied by its scale.
func covariance(m matrix, scales []float64) [][]float64 {
	cpu := fastest()
	sums := make([][]float64, m.columns)
	for i := range sums {
		sums[i] = make([]float64, m.columns)
	}
	columns, lengths := make([][covarianceBlock]int16, m.columns), make([]float64, m.columns)
	for start := 0; start < m.rows; start += covarianceBlock {
		for i := range columns {
			var column [covarianceBlock]float64
			for k := range min(covarianceBlock, m.rows-start) {
				column[k] = float64(m.row(start + k)[i]) * scales[start+k]
			}
			lengths[i] = toUnit(columns[i][:], column[:]) / one
			for j := range i + 1 {
				sums[i][j] += float64(float64(cpu.dot(columns[i][:], columns[j][:])) * lengths[i] * lengths[j])
			}
		}
	}
	for i := range sums {
		for j := range i {
			sums[j][i] = sums[i][j]
		}
	}
	return sums
}

// principalComponents rotates the rows of a covariance matrix, in place, until
// they are orthogonal (the one-sided Jacobi method). Each is then an eigenvector
// as long as its eigenvalue. They are returned longest first.
func principalComponents(rows [][]float64) [][]float64 {
	squares := make([]float64, len(rows))
	for sweep, rotated := 0, true; rotated && sweep < maxSweeps; sweep++ {
		rotated = false
		for i, row := range rows {
			squares[i] = dotFloats(row, row)
		}
		for i, a := range rows {
			for j := i + 1; j < len(rows); j++ {
				overlap := dotFloats(a, rows[j])
				if math.Abs(overlap) <= orthogonalEnough*math.Sqrt(math.Abs(squares[i]*squares[j])) {
					continue
				}
				cot := (squares[j] - squares[i]) / (2 * overlap)
				tan := math.Copysign(1, cot) / (math.Abs(cot) + math.Sqrt(1+float64(cot*cot)))
				rotate(a, rows[j], tan)
				squares[i] -= float64(tan * overlap)
				squares[j] += float64(tan * overlap)
				rotated = true
			}
		}
	}
	slices.SortStableFunc(rows, func(a, b []float64) int { return cmp.Compare(dotFloats(b, b), dotFloats(a, a)) })
	return rows
}

func rotate(a, b []float64, tan float64) {
	cos := 1 / math.Sqrt(1+float64(tan*tan))
	sin := cos * tan
	b = b[:len(a)]
	for k, x := range a {
		a[k], b[k] = float64(cos*x)-float64(sin*b[k]), float64(sin*x)+float64(cos*b[k])
	}
}

// dotFloats needs a length that is a multiple of 4: it keeps four sums, so that
// no addition waits for the last.
func dotFloats(a, b []float64) float64 {
	var s0, s1, s2, s3 float64
	for ; len(a) >= 4 && len(b) >= 4; a, b = a[4:], b[4:] {
		s0 += float64(a[0] * b[0])
		s1 += float64(a[1] * b[1])
		s2 += float64(a[2] * b[2])
		s3 += float64(a[3] * b[3])
	}
	return (s0 + s1) + (s2 + s3)
}

// rescale gives x a new length, unless it is all zero.
func rescale(x []float64, length float64) {
	if squares := dotFloats(x, x); squares > 0 {
		scale := length / math.Sqrt(squares)
		for i := range x {
			x[i] *= scale
		}
	}
}

func widen(wide []float64, x []float32) []float64 {
	for i, value := range x {
		wide[i] = float64(value)
	}
	return wide
}
