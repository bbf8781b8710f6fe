package procfs

import (
	"os"
	"strconv"
	"strings"
	"time"
)

// Status is part of what the status file of a process or thread says.
type Status struct {
	// InnerPID is the id in its own namespace; 0 if it has gone.
	InnerPID int
	// User is the effective one.
	User, Threads int
	// Suspended is by a signal or a debugger, and WaitsForDisk is the uninterruptible sleep.
	Suspended, WaitsForDisk bool
	// Sleeps counts how often it has given up the processor by itself.
	Sleeps int64
	caught uint64
}

// Catches reports whether it has a handler for the signal of that number.
func (s Status) Catches(signal int) bool { return s.caught>>(signal-1)&1 == 1 }

// ReadStatus reads "status", or a thread's, such as "task/7/status".
func ReadStatus(pid int, name string) (status Status) {
	for line := range strings.Lines(string(Read(pid, name))) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), ":\t")
		switch key { // The kernel writes only numbers where these are parsed.
		case "State":
			status.Suspended, status.WaitsForDisk = strings.HasPrefix(strings.ToUpper(value), "T"), strings.HasPrefix(value, "D")
		case "Pid", "NSpid":
			status.InnerPID, _ = strconv.Atoi(value[strings.LastIndexByte(value, '\t')+1:])
		case "Uid":
			if ids := strings.Fields(value); len(ids) > 1 {
				status.User, _ = strconv.Atoi(ids[1])
			}
		case "Threads":
			status.Threads, _ = strconv.Atoi(value)
		case "SigCgt":
			status.caught, _ = strconv.ParseUint(value, 16, 64)
		case "voluntary_ctxt_switches":
			status.Sleeps, _ = strconv.ParseInt(value, 10, 64)
		}
	}
	return status
}

// Thread is one thread of a process.
type Thread struct{ PID, ID int }

// Threads lists the threads of a process.
func Threads(pid int) (threads []Thread) {
	entries, _ := os.ReadDir("/proc/" + strconv.Itoa(pid) + "/task") // A process that has gone has none.
	for _, entry := range entries {
		if id, err := strconv.Atoi(entry.Name()); err == nil {
			threads = append(threads, Thread{pid, id})
		}
	}
	return threads
}

func (t Thread) file(name string) string { return "task/" + strconv.Itoa(t.ID) + "/" + name }

// Name is cut to 15 bytes.
func (t Thread) Name() string { return strings.TrimSpace(string(Read(t.PID, t.file("comm")))) }

// Status reads the thread's status.
func (t Thread) Status() Status { return ReadStatus(t.PID, t.file("status")) }

// Times returns how long the thread has run, and how long it has waited for a processor.
func (t Thread) Times() (ran, queued time.Duration) {
	fields := strings.Fields(string(Read(t.PID, t.file("schedstat"))))
	if len(fields) < 2 {
		return 0, 0
	}
	ran, _ = time.ParseDuration(fields[0] + "ns") // The kernel writes only numbers there.
	queued, _ = time.ParseDuration(fields[1] + "ns")
	return ran, queued
}

// WaitSite tells apart the places where a thread waits, by its system call and its stack pointer.
// It is "" while the thread runs. Only those who may trace the thread can read it.
func (t Thread) WaitSite() (site string, readable bool) {
	fields := strings.Fields(string(Read(t.PID, t.file("syscall"))))
	if len(fields) < 3 {
		return "", len(fields) > 0
	}
	return fields[0] + " " + fields[len(fields)-2], true
}

// OpenFiles returns the links to the files that a process has open.
func OpenFiles(pid int) (links []string) {
	dir := "/proc/" + strconv.Itoa(pid) + "/fd/"
	entries, _ := os.ReadDir(dir) // A process that has gone, or is not ours, has none.
	for _, entry := range entries {
		links = append(links, dir+entry.Name())
	}
	return links
}
