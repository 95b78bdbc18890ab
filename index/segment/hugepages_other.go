//go:build !linux

package segment

func adviseHugePages([]byte) {}
