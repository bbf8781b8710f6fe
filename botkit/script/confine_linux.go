package script

import (
	"os"
	"runtime/debug"
	"slices"
	"syscall"
)

// maxDataBytes backs up the engine's own accounting, and leaves room for the Go runtime.
func maxDataBytes() uint64 {
	if build, ok := debug.ReadBuildInfo(); ok && slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		return 64 * MaxMemoryBytes // The race detector's shadow memory counts as data.
	}
	return 8 * MaxMemoryBytes
}

// ownProgram names the running program, even after an upgrade has replaced its file.
func ownProgram() (string, error) { return "/proc/self/exe", nil }

// confine lowers this process's limits. They are a second line of defence, as
// the engine offers no way to open anything, so a failure is no reason to stop.
func confine() {
	_ = os.WriteFile("/proc/self/oom_score_adj", []byte("1000"), 0) // Die before the game server does.
	_ = syscall.Setpriority(syscall.PRIO_PROCESS, 0, 10)
	for resource, most := range map[int]uint64{
		syscall.RLIMIT_DATA:  maxDataBytes(),
		syscall.RLIMIT_FSIZE: 0,
		syscall.RLIMIT_CORE:  0,
	} {
		_ = syscall.Setrlimit(resource, &syscall.Rlimit{Cur: most, Max: most})
	}
}
