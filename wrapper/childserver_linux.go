package wrapper

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/mcsteward/mcsteward/internal/procfs"
	"github.com/mcsteward/mcsteward/wrapper/launch"
)

// findServer returns the server below a start script, or nil if the command is
// itself the server. It is the holder of the world's lock or else the JVM on the
// terminal. With guess, another program on the terminal will do.
func (p *process) findServer(lockHolder int, guess bool) *childServer {
	lineages := [][]int{{p.pid()}} // Each runs from the command down to one process; the shortest come first.
	for i := 0; i < len(lineages); i++ {
		for _, child := range childrenOf(last(lineages[i])) {
			lineages = append(lineages, append(slices.Clone(lineages[i]), child))
		}
	}
	tests := []func(pid int) bool{
		func(pid int) bool { return pid == lockHolder },
		func(pid int) bool { return isJava(pid) && isTerminal(pid, 0) },
		func(pid int) bool {
			return guess && isTerminal(pid, 0) && len(childrenOf(pid)) == 0 && name(pid) != "sleep" && commandLine(pid) != commandLine(p.pid())
		},
	}
	for _, test := range tests {
		found := slices.IndexFunc(lineages, func(lineage []int) bool { return test(last(lineage)) })
		if found == 0 {
			return nil
		} else if found > 0 {
			lineage := lineages[found]
			server := &childServer{pid: last(lineage), commandLine: commandLine(last(lineage)), copies: map[int]bool{}}
			server.shells = slices.DeleteFunc(lineage[:len(lineage)-1], func(pid int) bool { return !isShell(pid) })
			return server
		}
	}
	return nil
}

func last(pids []int) int { return pids[len(pids)-1] }

func procPath(pid int, name string) string { return filepath.Join("/proc", strconv.Itoa(pid), name) }

func childrenOf(pid int) (children []int) {
	threads, _ := os.ReadDir(procPath(pid, "task")) // A process that has gone has none.
	for _, thread := range threads {
		for child := range strings.FieldsSeq(string(procfs.Read(pid, "task/"+thread.Name()+"/children"))) {
			if pid, err := strconv.Atoi(child); err == nil {
				children = append(children, pid)
			}
		}
	}
	return children
}

func name(pid int) string        { return strings.TrimSpace(string(procfs.Read(pid, "comm"))) }
func commandLine(pid int) string { return string(procfs.Read(pid, "cmdline")) }

// isJava is true also of a script named java, as version managers install.
func isJava(pid int) bool {
	args := strings.Split(commandLine(pid), "\x00")
	return name(pid) == "java" || isShell(pid) && len(args) > 1 && filepath.Base(args[1]) == "java"
}

func isShell(pid int) bool {
	program, _, _ := strings.Cut(commandLine(pid), "\x00")
	return launch.IsShell(program)
}

func isTerminal(pid, fd int) bool {
	target, _ := os.Readlink(procPath(pid, "fd/"+strconv.Itoa(fd))) // Then it is none.
	return strings.HasPrefix(target, "/dev/pts/") || target == "/dev/tty"
}

// readsTerminal reports whether a process is blocked in a read of the terminal.
// Only main threads are looked at, and a JVM reads its console on another.
func (p *process) readsTerminal() bool {
	return slices.ContainsFunc(p.members(), func(pid int) bool {
		call := strings.Fields(string(procfs.Read(pid, "syscall")))
		if len(call) < 2 || call[0] != strconv.Itoa(unix.SYS_READ) {
			return false
		}
		fd, err := strconv.ParseInt(call[1], 0, 32)
		return err == nil && isTerminal(pid, int(fd))
	})
}

// startedCopy reports whether the server's command has been started once more since the last call.
func (p *process) startedCopy(server *childServer) (started bool) {
	for _, pid := range p.members() {
		if !server.copies[pid] && commandLine(pid) == server.commandLine {
			server.copies[pid], started = true, true
		}
	}
	return started
}

// exitStatus knows the code and the signal only while no shell has collected them. The code is -1 otherwise.
func (c *childServer) exitStatus() (code int, signal string, gone bool) {
	stat, exists := procfs.Stat(c.pid)
	if !exists || !stat.Ended {
		return -1, "", !exists
	}
	fields := strings.Fields(string(procfs.Read(c.pid, "stat")))
	const exitCodeField = 52 // the last, by proc(5)
	if len(fields) < exitCodeField {
		return -1, "", true
	}
	number, _ := strconv.ParseUint(fields[len(fields)-1], 10, 32) // The kernel writes only numbers there.
	status := syscall.WaitStatus(number)
	if status.Signaled() {
		signal = unix.SignalName(status.Signal())
	}
	return status.ExitStatus(), signal, true
}

func (c *childServer) pauseShells() { c.signalShells(syscall.SIGSTOP) }
func (c *childServer) killShells()  { c.signalShells(syscall.SIGKILL) }

func (c *childServer) signalShells(signal syscall.Signal) {
	for _, pid := range c.shells {
		_ = syscall.Kill(pid, signal) // It may have just ended.
	}
}
