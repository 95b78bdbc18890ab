package disk

import "golang.org/x/sys/windows"

func freeBytes(path string) (free uint64, known bool) {
	name, err := windows.UTF16PtrFromString(path)
	if err == nil {
		err = windows.GetDiskFreeSpaceEx(name, &free, nil, nil)
	}
	return free, err == nil
}
