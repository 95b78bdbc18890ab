package embedding

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"
)

// eachInstructionSet runs test on every kernel that this CPU has.
func eachInstructionSet(t *testing.T, test func(t *testing.T, cpu instructionSet, random *rand.Rand)) {
	t.Helper()
	for cpu := portable; cpu <= fastest(); cpu++ {
		t.Run([]string{"portable", "AVX2", "AVX-512"}[cpu], func(t *testing.T) {
			test(t, cpu, rand.New(rand.NewPCG(1, 2)))
		})
	}
}

func TestSumKernels(t *testing.T) {
	eachInstructionSet(t, func(t *testing.T, cpu instructionSet, random *rand.Rand) {
		t.Helper()
		table := make([][Dim]int8, 50)
		for i := range table {
			for j := range Dim {
				table[i][j] = int8(random.Uint32())
			}
			table[i][7], table[i][200] = 127, -128 // the largest sums
		}
		var rows []Row
		var want Vector
		for range maxSummedRows + 1 {
			got := Vector{0: 1, Dim - 1: 1}
			if cpu.sum(&got, table, rows); got != want {
				t.Fatalf("sum of %d rows = %v, want %v", len(rows), got, want)
			}
			row := Row(random.IntN(len(table)))
			rows = append(rows, row)
			for j, x := range table[row] {
				want[j] += int16(x)
			}
		}
	})
}

func TestSignAndDotKernels(t *testing.T) {
	eachInstructionSet(t, func(t *testing.T, cpu instructionSet, random *rand.Rand) {
		t.Helper()
		for round := range 300 {
			var a, b Vector
			var code Code
			var dot int32
			n := round * dotStep % (Dim + dotStep)
			for i := range Dim {
				a[i] = []int16{0, 1, -1, 256, -32768, 32767, int16(random.Uint32())}[random.IntN(7)]
				b[i] = int16(random.Uint32())
				if a[i] > 0 {
					code[i/64] |= 1 << (i % 64)
				}
				if i < n {
					dot += int32(a[i]) * int32(b[i])
				}
			}
			if got := cpu.signs(&a); got != code {
				t.Fatalf("signs = %x, want %x", got, code)
			}
			if got := cpu.dot(a[:n], b[:n]); got != dot {
				t.Fatalf("dot of %d = %d, want %d", n, got, dot)
			}
		}
	})
}

func randomCodes(random *rand.Rand, n int) []Code {
	codes := make([]Code, n)
	for i := range codes {
		codes[i] = Code{random.Uint64(), random.Uint64(), random.Uint64(), random.Uint64()}
	}
	return codes
}

func naiveDistances(q Code, codes []Code) []uint16 {
	out := make([]uint16, len(codes))
	for i, code := range codes {
		for j := range code {
			out[i] += uint16(bits.OnesCount64(q[j] ^ code[j]))
		}
	}
	return out
}

func TestHammingKernels(t *testing.T) {
	eachInstructionSet(t, func(t *testing.T, cpu instructionSet, random *rand.Rand) {
		t.Helper()
		for round := range 2000 {
			n := 1 + round%100
			q, codes := randomCodes(random, 1)[0], randomCodes(random, n)
			codes[random.IntN(n)] = Code{^q[0], ^q[1], ^q[2], ^q[3]}
			want := naiveDistances(q, codes)
			got := slices.Repeat([]uint16{999}, n+1)
			if cpu.distances(&q, codes, got[:n]); !slices.Equal(got[:n], want) || got[n] != 999 {
				t.Fatalf("distances = %v, want %v and 999", got, want)
			}
			if i := cpu.firstLowest(want); i != slices.Index(want, slices.Min(want)) {
				t.Fatalf("firstLowest(%v) = %d", want, i)
			}
		}
	})
}

func TestNearestTakesTheFirstOfEquals(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	if got := Nearest(Code{}, nil); got != -1 {
		t.Errorf("Nearest among none = %d, want -1", got)
	}
	for range 200 {
		q, codes := randomCodes(random, 1)[0], randomCodes(random, 1+random.IntN(900))
		codes = append(codes, codes...)
		distances := make([]uint16, len(codes))
		Distances(q, codes, distances)
		want := naiveDistances(q, codes)
		if got := Nearest(q, codes); got != slices.Index(want, slices.Min(want)) || !slices.Equal(distances, want) {
			t.Fatalf("Nearest = %d and Distances = %v, want %v", got, distances, want)
		}
	}
}

func BenchmarkNearestOf512(b *testing.B) {
	codes := randomCodes(rand.New(rand.NewPCG(1, 2)), 513)
	for b.Loop() {
		Nearest(codes[512], codes[:512])
	}
}
