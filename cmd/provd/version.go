package main

import (
	"runtime/debug"
	"strings"
)

// version is set by the linker in a release build.
var version string

func currentVersion() string {
	if version != "" {
		return version
	}
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		return strings.TrimPrefix(build.Main.Version, "v")
	}
	return "(devel)"
}
