package embedding

import "golang.org/x/sys/cpu"

const (
	avx2 instructionSet = portable + 1 + iota
	avx512
)

func fastest() instructionSet {
	switch {
	case !cpu.X86.HasAVX2:
		return portable
	case cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VPOPCNTDQ:
		return avx512
	}
	return avx2
}

func (s instructionSet) sum(v *Vector, table [][Dim]int8, rows []Row) {
	switch s {
	case avx512:
		sumAVX512(v, table, rows)
	case avx2:
		sumAVX2(v, table, rows)
	default:
		sumPortable(v, table, rows)
	}
}

func (s instructionSet) signs(v *Vector) (code Code) {
	if s == portable {
		return signsPortable(v)
	}
	signsAVX2(&code, v)
	return code
}

func (s instructionSet) dot(a, b []int16) int32 {
	if s == portable {
		return dotPortable(a, b)
	}
	return dotAVX2(a, b[:len(a)])
}

func (s instructionSet) distances(q *Code, codes []Code, out []uint16) {
	whole := len(codes) &^ 7
	switch s {
	case avx512:
		distancesAVX512(q, codes[:whole], out[:whole])
	case avx2:
		distancesAVX2(q, codes[:whole], out[:whole])
	default:
		whole = 0
	}
	distancesPortable(q, codes[whole:], out[whole:])
}

func (s instructionSet) firstLowest(values []uint16) int {
	if s == portable || len(values) < 16 {
		return firstLowestPortable(values)
	}
	return firstLowestAVX2(values)
}

//go:noescape
func sumAVX2(v *Vector, table [][Dim]int8, rows []Row)

//go:noescape
func sumAVX512(v *Vector, table [][Dim]int8, rows []Row)

//go:noescape
func signsAVX2(code *Code, v *Vector)

//go:noescape
func dotAVX2(a, b []int16) int32

//go:noescape
func distancesAVX2(q *Code, codes []Code, out []uint16)

//go:noescape
func distancesAVX512(q *Code, codes []Code, out []uint16)

//go:noescape
func firstLowestAVX2(values []uint16) int
