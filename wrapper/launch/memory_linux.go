package launch

import (
	"os"
	"path"
	"strconv"
	"strings"
	"syscall"
)

// memoryBytes is the machine's memory, or the limit of our container or service if that is lower.
func memoryBytes() uint64 {
	var info syscall.Sysinfo_t
	_ = syscall.Sysinfo(&info)                          // It fails only on a bad address.
	memory := uint64(info.Totalram) * uint64(info.Unit) //nolint:unconvert // Totalram is narrower on 32-bit machines.

	limits := []string{"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}
	groups, _ := os.ReadFile("/proc/self/cgroup") // Without it there is no limit to find.
	for line := range strings.Lines(string(groups)) {
		if group, ok := strings.CutPrefix(strings.TrimSpace(line), "0::"); ok {
			for ; len(group) > 1; group = path.Dir(group) {
				limits = append(limits, path.Join("/sys/fs/cgroup", group, "memory.max"))
			}
		}
	}
	for _, file := range limits {
		text, _ := os.ReadFile(file) // Most of these do not exist, or say "max".
		if limit, err := strconv.ParseUint(strings.TrimSpace(string(text)), 10, 64); err == nil {
			memory = min(memory, limit)
		}
	}
	return memory
}
