package wrapper

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"syscall"
)

// members lists the living processes of the run that we may signal, as targets for kill(2).
func (p *process) members() []int {
	entries, _ := os.ReadDir("/proc") // Without /proc, only the process group can be found.
	if len(entries) == 0 && syscall.Kill(-p.pid(), 0) == nil {
		return []int{-p.pid()}
	}
	var members []int
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil && p.includes(pid) && syscall.Kill(pid, 0) == nil {
			members = append(members, pid)
		}
	}
	return members
}

func (p *process) includes(pid int) bool {
	stat := readProc(pid, "stat")
	// After the name come the state, the parent, the group and the session.
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	const threadsField = 17
	if len(fields) <= threadsField {
		return false
	}
	inSession := fields[3] == strconv.Itoa(p.pid())
	if fields[0] == "Z" && fields[threadsField] == "1" {
		if inSession && pid != p.pid() {
			// As a container's first process we inherit orphans. Otherwise this fails harmlessly.
			_, _ = syscall.Wait4(pid, nil, syscall.WNOHANG, nil)
		}
		return false
	}
	return inSession || bytes.Contains(readProc(pid, "environ"), []byte(p.tag))
}

// serverPID finds the JVM below a start script.
func (p *process) serverPID() int {
	for pids := []int{p.pid()}; len(pids) > 0; pids = pids[1:] {
		if string(readProc(pids[0], "comm")) == "java\n" {
			return pids[0]
		}
		for child := range strings.FieldsSeq(string(readProc(pids[0], "task/"+strconv.Itoa(pids[0])+"/children"))) {
			if pid, err := strconv.Atoi(child); err == nil {
				pids = append(pids, pid)
			}
		}
	}
	return p.pid()
}

// readProc returns nothing for a process that has gone or is not ours.
func readProc(pid int, name string) []byte {
	data, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/" + name)
	return data
}
