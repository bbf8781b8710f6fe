package wrapper

import (
	"bytes"
	"slices"
	"syscall"

	"github.com/mcsteward/mcsteward/internal/procfs"
)

// members lists the living processes of the run that we may signal, as targets for kill(2).
func (p *process) members() []int {
	pids := procfs.PIDs()
	if len(pids) == 0 && syscall.Kill(-p.pid(), 0) == nil { // Without /proc, only the process group can be found.
		return []int{-p.pid()}
	}
	return slices.DeleteFunc(pids, func(pid int) bool { return !p.includes(pid) || syscall.Kill(pid, 0) != nil })
}

func (p *process) includes(pid int) bool {
	stat, ok := procfs.Stat(pid)
	if !ok {
		return false
	}
	inSession := stat.Session == p.pid()
	if stat.Ended {
		if inSession && pid != p.pid() {
			// As a container's first process we inherit orphans. Otherwise this fails harmlessly.
			_, _ = syscall.Wait4(pid, nil, syscall.WNOHANG, nil)
		}
		return false
	}
	return inSession || bytes.Contains(procfs.Read(pid, "environ"), []byte(p.tag))
}
