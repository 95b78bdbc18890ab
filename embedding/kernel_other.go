//go:build !amd64

package embedding

func fastest() instructionSet { return portable }

func (instructionSet) sum(v *Vector, table [][Dim]int8, rows []Row) { sumPortable(v, table, rows) }

func (instructionSet) signs(v *Vector) Code { return signsPortable(v) }

func (instructionSet) dot(a, b []int16) int32 { return dotPortable(a, b) }

func (instructionSet) distances(q *Code, codes []Code, out []uint16) {
	distancesPortable(q, codes, out)
}

func (instructionSet) firstLowest(values []uint16) int { return firstLowestPortable(values) }
