package segment

import "golang.org/x/sys/unix"

// adviseHugePages spares scattered writes most of their page faults and TLB misses.
func adviseHugePages(memory []byte) {
	_ = unix.Madvise(memory, unix.MADV_HUGEPAGE) // only a hint
}
