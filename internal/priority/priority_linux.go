package priority

import (
	"runtime"
	"syscall"
)

// niceness leaves the work a tenth of a busy core. With less, a garbage collection
// would wait long for the starved thread, and hold up the whole program.
const niceness = 10

// runLow spends the goroutine's thread: without privileges a priority cannot be raised
// again, so the thread stays locked, and ends with the goroutine.
func runLow(work func()) {
	runtime.LockOSThread()
	thread := syscall.Gettid()
	if thread == syscall.Getpid() {
		// The main thread cannot end. While this goroutine holds it, the next gets another.
		defer runtime.UnlockOSThread()
		Low(work)
		return
	}
	// The system call returns 20 less the niceness.
	if inverse, err := syscall.Getpriority(syscall.PRIO_PROCESS, thread); err == nil {
		_ = syscall.Setpriority(syscall.PRIO_PROCESS, thread, max(20-inverse, niceness)) // Where that is forbidden, it runs as it is.
	}
	work()
}
