// Package profile says what takes a game server's tick: which plugin or mod, and which kind of work.
package profile

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/admin/jvm"
)

// MainThread is the name of the thread that ticks, in the game and in all that is built on it but Folia.
const MainThread = "Server thread"

// ErrNoMainThread means that the JVM runs something else than a game server, such as a proxy.
var ErrNoMainThread = errors.New("the JVM has no thread that ticks a world, as is so for a proxy")

// Cause is what one stack shows. What it does not show is "".
type Cause struct {
	// Culprit is the plugin or mod in whose code the thread is, and Method is that code.
	Culprit string `json:"culprit,omitempty"`
	Method  string `json:"method,omitempty"`
	// Doing is the kind of work, such as "ticking entities", and Helps says what to do about too much of it.
	Doing string `json:"doing,omitempty"`
	Helps string `json:"helps,omitempty"`
}

// String is such as "in the code of Shop (Prices.load), waiting for a database", or "".
func (c Cause) String() string {
	if c.Culprit == "" {
		return c.Doing
	}
	text := "in the code of " + c.Culprit
	if c.Method != "" {
		text += " (" + c.Method + ")"
	}
	return strings.TrimSuffix(text+", "+c.Doing, ", ")
}

// Explain reads a stack, whose innermost frame comes first.
type Explain func(frames []string) Cause

// Share is the part of the busy time that one culprit, or one kind of work, took.
type Share struct {
	// Cause has the Method and the Doing that took most of a culprit's time.
	Cause
	// Part is from 0 to 1.
	Part float64
}

// Profile is how the ticking threads spent a stretch of time.
type Profile struct {
	Length time.Duration
	// Busy is the part of the time in which they did not wait for the next tick.
	Busy float64
	// Culprits and Kinds each divide the busy time, largest first. The game's own code has the Culprit "".
	Culprits, Kinds []Share
	// Background divides the samples of all other threads by culprit, and BackgroundCores is about how many cores they kept busy.
	Background      []Share
	BackgroundCores float64
	// GC is nil if the profile was made from thread dumps.
	GC *GC
	// FromDumps says why it was, as a clause, and Dumps from how many.
	FromDumps string
	Dumps     int
}

// GC is what the garbage collector did.
type GC struct {
	Collections     int
	Paused, Longest time.Duration
	// HeapAfter is the bytes in use after the last collection; 0 if there was none.
	HeapAfter int64
}

// Take samples the JVM for length. It uses the flight recorder, and thread dumps where that sees nothing.
func Take(ctx context.Context, vm *jvm.VM, length time.Duration, explain Explain) (Profile, error) {
	if _, err := vm.Heap(ctx); errors.Is(err, jvm.ErrAttachOff) {
		return Profile{}, err
	}
	data, err := vm.Record(ctx, recorderSettings, length)
	why := "this Java has no working flight recorder"
	if err == nil {
		var profile Profile
		if profile, err = fromRecording(data, explain); err != nil || profile.Length >= length/2 {
			return profile, err
		}
		// The recorder notes a wait only once it is over.
		why, length = "the main thread stood still during the recording", min(length, 3*time.Second)
	} else if !errors.Is(err, jvm.ErrNoRecorder) {
		return Profile{}, err
	}
	profile, err := fromDumps(ctx, vm, length, explain)
	profile.FromDumps = why
	return profile, err
}

func fromDumps(ctx context.Context, vm *jvm.VM, length time.Duration, explain Explain) (Profile, error) {
	// A dump pauses the game, so the pauses between dumps hold the cost under 2%.
	const pauseFactor, leastPause = 60, 37 * time.Millisecond
	var tally Tally
	all, began := 0, time.Now()
	for dumps := 1; ; dumps++ {
		asked := time.Now()
		dump, err := vm.Dump(ctx)
		if err != nil {
			return Profile{}, err
		}
		pause := max(time.Since(asked)*pauseFactor, leastPause)
		for _, thread := range dump.Threads {
			if ticks(thread.Name) {
				if all++; !IsIdle(thread.Frames) {
					tally.Add(Blame(dump, thread, explain), 1)
				}
			}
		}
		if all == 0 {
			return Profile{}, ErrNoMainThread
		}
		if time.Since(began)+pause > length {
			return Profile{Length: time.Since(began), Dumps: dumps, Busy: tally.total / float64(all), Culprits: tally.Culprits(), Kinds: tally.Kinds()}, nil
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return Profile{}, ctx.Err()
		}
	}
}

// ticks reports whether a thread of that name ticks worlds.
func ticks(name string) bool {
	return name == MainThread || strings.HasPrefix(name, "Region Scheduler Thread") || strings.HasPrefix(name, "Folia Region Scheduler")
}

// Blame explains a thread of a dump. If only the game's code waits there for a monitor, its holder is at fault.
func Blame(dump jvm.Dump, thread jvm.Thread, explain Explain) Cause {
	cause := explain(thread.Frames)
	if thread.WaitsFor == "" {
		return cause
	}
	for _, holder := range dump.Threads {
		if cause.Culprit == "" && slices.Contains(holder.Holds, thread.WaitsFor) {
			cause = explain(holder.Frames)
		}
	}
	cause.Doing = cmp.Or(cause.Doing, "waiting for a lock that another thread holds")
	return cause
}

// IsIdle reports whether a stack of the main thread is its wait for the next tick.
// Up to 1.21.11 the game's methods have no telling names, but that wait is its only one so near the main loop.
func IsIdle(frames []string) bool {
	const deepestWait = 8
	waits, depth := false, 0
	for _, frame := range frames {
		switch {
		case strings.Contains(frame, "$$Lambda"):
		case strings.HasPrefix(frame, "java.") || strings.HasPrefix(frame, "jdk.") || strings.HasPrefix(frame, "sun."):
			// Every idle wait has a deadline.
			waits = waits || depth == 0 && containsAny(frame, "LockSupport.parkNanos(", "Thread.sleep", "Thread.yield")
		case containsAny(frame, ".doRunTask(", ".tickServer(", ".tickChildren(", ".pollTask"):
			return false
		case containsAny(frame, ".waitUntilNextTick(", ".recordTaskExecutionTimeWhileWaiting("):
			return waits
		case depth == 0 && !isGame(frame):
			return false
		default:
			depth++
		}
	}
	return waits && depth <= deepestWait
}

// Phase names the part of the tick that a stack of the main thread is in, by the game's outermost
// frames and their lines. Within one stuck call it stays the same, however the stack above it changes.
func Phase(frames []string) string {
	const most = 5
	var outer []string
	for _, frame := range slices.Backward(frames) {
		if strings.HasPrefix(frame, "java.") || strings.Contains(frame, "$$Lambda") {
			continue
		}
		if !isGame(frame) {
			return strings.Join(outer, " ")
		}
		if outer = append(outer, frame); len(outer) > most {
			break
		}
	}
	// The innermost of them may be the one that loops.
	return strings.Join(outer[:max(len(outer)-1, 0)], " ")
}

// IsSaving reports whether a stack of the main thread is within a save of the worlds.
func IsSaving(frames []string) bool {
	return slices.ContainsFunc(frames, func(frame string) bool { return containsAny(frame, ".saveEverything(", ".saveAllChunks(") })
}

// isGame tells the frames of the game and of Folia's scheduler. Obfuscated classes have no package.
func isGame(frame string) bool {
	method, _, _ := strings.Cut(frame, "(")
	return strings.Count(method, ".") == 1 || containsAny(method, "net.minecraft.", "ca.spottedleaf.", "io.papermc.")
}

func containsAny(text string, marks ...string) bool {
	return slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(text, mark) })
}
