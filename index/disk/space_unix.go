//go:build !windows

package disk

import "golang.org/x/sys/unix"

func freeBytes(path string) (free uint64, known bool) {
	var stat unix.Statfs_t
	if unix.Statfs(path, &stat) != nil || stat.Blocks == 0 {
		return 0, false
	}
	return stat.Bavail * uint64(stat.Bsize), true
}
