package health

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/admin/jvm"
	"github.com/mcsteward/mcsteward/admin/profile"
	"github.com/mcsteward/mcsteward/internal/procfs"
	"github.com/mcsteward/mcsteward/internal/sorting"
)

// process is what the system shows of the server. One goroutine uses it.
type process interface {
	// look compares the process with the look before.
	look() look
	// learn takes the place where the main thread now waits for its wait between ticks, and reports whether that is new.
	learn() bool
	// learnPolling takes fast polling in the last look, if there was any, for a healthy wait, and reports whether that is new.
	learnPolling() bool
	dump(context.Context) (jvm.Dump, error)
	// writesWorld reports whether a world's files were written since that time, or their writer waits for the disk.
	writesWorld(since time.Time) bool
}

// look is the server's process over about a second.
type look struct {
	// known is false if nothing could be seen. Then it counts as resting.
	known bool
	// ticking tells that the thread which ticks is the one looked at.
	ticking bool
	// resting tells that it was seen waiting for its next tick, or for a command.
	resting bool
	// cycling tells that it sleeps and wakes as a healthy thread does, wherever that may be.
	cycling   bool
	suspended bool
	// cores is its use of the processor; negative if that says nothing of the ticks.
	cores float64
}

// A healthy main thread sleeps between ticks, always at one place of its stack. A frozen
// one spins, or sleeps for good, or polls: ten thousand times a second if it waits for a chunk.
// Up to 1.21.1 a healthy one polls as fast between ticks, and only the place tells the two apart.
const (
	mostBusy            = 0.9
	mostSleepsPerSecond = 3000
	// siteTries, sitePause apart, cover a tick and fall at different moments of the next.
	siteTries, sitePause = 16, 7 * time.Millisecond
	// The compiler moves the place a few times in a run.
	mostSites      = 64
	dumpRetryAfter = 5 * time.Minute
)

// linuxProcess reads /proc. Elsewhere it sees nothing.
type linuxProcess struct {
	pid int
	vm  *jvm.VM // nil unless it is one
	// thread is the main thread, or the only one; its ID is 0 if there is neither.
	thread   procfs.Thread
	isMain   bool
	searches int
	// restSites are the places where a healthy thread waits, and whether it does so without waking.
	restSites map[string]bool
	// dumpFailed is when one last did. Without dumps, nothing shows whether a new place is a healthy one.
	dumpFailed time.Time

	at          time.Time
	ran, queued time.Duration
	sleeps      int64
	woke        bool
	// polled tells that the thread slept very often in the last look, and pollsAtRest that it has done so while it was known to tick.
	polled, pollsAtRest bool
}

func openProcess(pid int, vm *jvm.VM) process {
	p := &linuxProcess{pid: pid, vm: vm, restSites: map[string]bool{}}
	p.look()
	return p
}

func (p *linuxProcess) findThread() {
	const mostSearches = 3 // A server may say that it is ready just before it starts that thread.
	if p.searches++; p.searches > mostSearches {
		return
	}
	threads := procfs.Threads(p.pid)
	// A thread that native code starts takes the name of its parent, so the first of that name counts.
	sorting.Sort(threads, func(a, b procfs.Thread) int { return a.ID - b.ID })
	if i := slices.IndexFunc(threads, func(t procfs.Thread) bool { return t.Name() == profile.MainThread }); i >= 0 {
		p.thread, p.isMain, p.at = threads[i], true, time.Time{}
	} else if len(threads) == 1 {
		p.thread, p.at = threads[0], time.Time{}
	}
}

func (p *linuxProcess) look() look {
	if p.thread.ID == 0 {
		p.findThread()
	}
	if p.thread.ID == 0 {
		return p.lookAtWhole()
	}
	status := p.thread.Status()
	if status.InnerPID == 0 {
		return look{resting: true, cores: -1}
	}
	ran, queued := p.thread.Times()
	first, seconds := p.at.IsZero(), time.Since(p.at).Seconds()
	sleeps, busy := float64(status.Sleeps-p.sleeps)/seconds, (ran+queued-p.ran-p.queued).Seconds()/seconds
	l := look{known: true, ticking: p.isMain, suspended: status.Suspended, cores: (ran - p.ran).Seconds() / seconds}
	p.at, p.ran, p.queued, p.sleeps, p.woke = time.Now(), ran, queued, status.Sleeps, sleeps > 0
	p.polled = sleeps >= mostSleepsPerSecond
	l.cycling = p.woke && !p.polled && busy < mostBusy && !l.suspended
	if l.resting = first || !l.suspended && p.isResting(&l); first || !l.ticking || ran == 0 {
		l.cores = -1
	}
	return l
}

func (p *linuxProcess) isResting(l *look) bool {
	for range siteTries {
		site, readable := p.thread.WaitSite()
		if !readable {
			site = anySite
		}
		still, known := p.restSites[site]
		switch {
		case known && still:
			l.ticking = false // Folia's thread of that name sleeps for good, and others tick.
			return true
		case !readable || p.isMain && time.Since(p.dumpFailed) < dumpRetryAfter:
			return l.cycling || p.polled && p.pollsAtRest
		case known && p.woke:
			return true
		}
		time.Sleep(sitePause)
	}
	return false
}

func (p *linuxProcess) learnPolling() bool {
	isNew := p.polled && !p.pollsAtRest
	p.pollsAtRest = p.pollsAtRest || p.polled
	return isNew
}

// anySite stands for every place, where the system does not tell them apart.
const anySite = "any"

func (p *linuxProcess) learn() bool {
	if p.thread.ID == 0 {
		return false
	}
	counts, commonest := map[string]int{}, ""
	before := p.thread.Status().Sleeps
	for range siteTries {
		site, readable := p.thread.WaitSite()
		if !readable {
			site = anySite
		}
		if counts[site]++; site != "" && (commonest == "" || counts[site] > counts[commonest]) {
			commonest = site
		}
		time.Sleep(sitePause)
	}
	if len(p.restSites) >= mostSites {
		clear(p.restSites)
	}
	_, known := p.restSites[commonest]
	if commonest != "" {
		// The only thread of a program wakes for a command alone, which says nothing of its health.
		p.restSites[commonest] = !p.isMain || !p.woke && p.thread.Status().Sleeps == before
	}
	return !known
}

// lookAtWhole is for a program that has no thread of the game's name. All that shows is whether it is suspended.
func (p *linuxProcess) lookAtWhole() look {
	status := procfs.ReadStatus(p.pid, "status")
	l := look{known: status.InnerPID != 0, resting: !status.Suspended, suspended: status.Suspended, cores: -1}
	// The practice server does little but tick.
	if stat, ok := procfs.Stat(p.pid); ok && p.vm == nil {
		if !p.at.IsZero() {
			l.cores = float64(stat.CPU-p.ran) / float64(time.Since(p.at))
		}
		p.at, p.ran = time.Now(), stat.CPU
	}
	return l
}

func (p *linuxProcess) dump(ctx context.Context) (jvm.Dump, error) {
	if p.vm == nil {
		p.dumpFailed = time.Now()
		return jvm.Dump{}, jvm.ErrNotJVM
	}
	const patience = 3 * time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	dump, err := p.vm.Dump(ctx)
	if p.dumpFailed = (time.Time{}); err != nil {
		p.dumpFailed = time.Now()
	}
	return dump, err
}

// writesWorld goes by the open files, since the game keeps the regions that it uses open.
func (p *linuxProcess) writesWorld(since time.Time) bool {
	for _, link := range procfs.OpenFiles(p.pid) {
		target, _ := os.Readlink(link) // It may have been closed.
		if !slices.Contains([]string{".mca", ".mcc", ".linear", ".dat"}, filepath.Ext(target)) {
			continue
		}
		if info, err := os.Stat(link); err == nil && info.ModTime().After(since) {
			return true
		}
	}
	// The game's writers are called IO-Worker, and Paper's have I/O in their names.
	return slices.ContainsFunc(procfs.Threads(p.pid), func(t procfs.Thread) bool {
		return t.Status().WaitsForDisk && (t == p.thread || strings.Contains(strings.ReplaceAll(t.Name(), "/", ""), "IO"))
	})
}
