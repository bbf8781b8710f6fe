package profile

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/admin/jvm/jfr"
)

// samplePeriod must agree with recorderSettings. It does not divide a tick, so the samples fall all over it.
const samplePeriod = 7 * time.Millisecond

// recorderSettings ask for stacks and pauses alone: no environment, arguments or other secrets.
// The game waits for a chunk in parks of 100 microseconds, and Paper in shorter ones.
const recorderSettings = `<?xml version="1.0" encoding="UTF-8"?>
<configuration version="2.0">
<event name="jdk.ExecutionSample"><setting name="enabled">true</setting><setting name="period">7 ms</setting></event>
<event name="jdk.NativeMethodSample"><setting name="enabled">true</setting><setting name="period">11 ms</setting></event>
<event name="jdk.ThreadPark">` + waitSettings + `</event>
<event name="jdk.ThreadSleep">` + waitSettings + `</event>
<event name="jdk.JavaMonitorEnter">` + waitSettings + `</event>
<event name="jdk.JavaMonitorWait">` + waitSettings + `</event>
<event name="jdk.GCPhasePause"><setting name="enabled">true</setting><setting name="threshold">0 ms</setting></event>
<event name="jdk.GCHeapSummary"><setting name="enabled">true</setting></event>
</configuration>`

const waitSettings = `<setting name="enabled">true</setting><setting name="stackTrace">true</setting><setting name="threshold">20 us</setting>`

var collecting = Cause{Doing: "collecting garbage", Helps: "give the server more memory (server.memory) if the heap stays full after collections"}

type span struct{ from, to time.Time }

// threadEvents is what one ticking thread did. The keys are stack traces.
type threadEvents struct {
	seen         span
	java, native map[jfr.Value]float64
	waits        map[jfr.Value]time.Duration
	waitSpans    []span
}

// recording gathers a recording's events.
type recording struct {
	explain Explain
	ticking map[string]*threadEvents
	// background counts the samples of other threads, and nativeByThread the native samples of every thread.
	background     map[jfr.Value]float64
	nativeByThread map[int64]float64
	pauses         []span
	gc             GC
	lastCollection time.Time
	frameTexts     map[jfr.Value]string
}

func fromRecording(data []byte, explain Explain) (Profile, error) {
	r := &recording{
		explain: explain, ticking: map[string]*threadEvents{}, background: map[jfr.Value]float64{},
		nativeByThread: map[int64]float64{}, frameTexts: map[jfr.Value]string{},
	}
	if err := jfr.Read(data, r.note); err != nil {
		return Profile{}, err
	}
	profile := Profile{GC: &r.gc}
	var busy, background Tally
	var all time.Duration
	for _, thread := range r.ticking {
		length := thread.seen.to.Sub(thread.seen.from)
		profile.Length, all = max(profile.Length, length), all+length
		r.weigh(thread, &busy)
	}
	if all <= 0 {
		return Profile{}, nil
	}
	for stack, count := range r.background {
		background.Add(explain(r.frames(stack)), count)
	}
	profile.Busy, profile.Culprits, profile.Kinds = min(busy.total/float64(all), 1), busy.Culprits(), busy.Kinds()
	profile.Background, profile.BackgroundCores = background.Culprits(), background.total*float64(samplePeriod)/float64(profile.Length)
	return profile, nil
}

func (r *recording) note(kind string, event jfr.Value) {
	switch kind {
	case "jdk.GCPhasePause":
		pause := spanOf(event)
		r.pauses = append(r.pauses, pause)
		r.gc.Paused, r.gc.Longest = r.gc.Paused+pause.to.Sub(pause.from), max(r.gc.Longest, pause.to.Sub(pause.from))
	case "jdk.GCHeapSummary":
		if event.Get("when", "when").Text() == "After GC" {
			r.gc.Collections++
			if at := spanOf(event).from; at.After(r.lastCollection) {
				r.lastCollection, r.gc.HeapAfter = at, event.Get("heapUsed").Int()
			}
		}
	case "jdk.ExecutionSample":
		if thread := r.thread(event, "sampledThread"); thread != nil {
			thread.java[event.Get("stackTrace")]++
		} else {
			r.background[event.Get("stackTrace")]++
		}
	case "jdk.NativeMethodSample":
		r.nativeByThread[event.Get("sampledThread", "javaThreadId").Int()]++
		if thread := r.thread(event, "sampledThread"); thread != nil {
			thread.native[event.Get("stackTrace")]++
		}
	case "jdk.ThreadPark", "jdk.ThreadSleep", "jdk.JavaMonitorEnter", "jdk.JavaMonitorWait":
		if thread := r.thread(event, "eventThread"); thread != nil {
			thread.waits[event.Get("stackTrace")] += event.Get("duration").Duration()
			thread.waitSpans = append(thread.waitSpans, spanOf(event))
		}
	}
}

func spanOf(event jfr.Value) span {
	from := event.Get("startTime").Time()
	return span{from, from.Add(event.Get("duration").Duration())}
}

// thread notes that an event's thread was seen. It returns nil for one that does not tick.
func (r *recording) thread(event jfr.Value, field string) *threadEvents {
	name := event.Get(field, "javaName").Text()
	if !ticks(name) {
		return nil
	}
	thread, during := r.ticking[name], spanOf(event)
	if thread == nil {
		thread = &threadEvents{seen: during, java: map[jfr.Value]float64{}, native: map[jfr.Value]float64{}, waits: map[jfr.Value]time.Duration{}}
		r.ticking[name] = thread
	}
	if during.from.Before(thread.seen.from) {
		thread.seen.from = during.from
	}
	if during.to.After(thread.seen.to) {
		thread.seen.to = during.to
	}
	return thread
}

// weigh divides a thread's time. Waits and the
// collector's pauses are timed exactly. What is left is shared out among the samples.
func (r *recording) weigh(thread *threadEvents, busy *Tally) {
	length := float64(thread.seen.to.Sub(thread.seen.from))
	left := length
	add := func(stack jfr.Value, weight float64) {
		if frames := r.frames(stack); !IsIdle(frames) {
			busy.Add(r.explain(frames), weight)
		}
	}
	for stack, waited := range thread.waits {
		add(stack, float64(waited))
		left -= float64(waited)
	}
	for _, pause := range r.pauses {
		overlaps := func(other span) bool { return other.from.Before(pause.to) && pause.from.Before(other.to) }
		if overlaps(thread.seen) && !slices.ContainsFunc(thread.waitSpans, overlaps) {
			busy.Add(collecting, float64(pause.to.Sub(pause.from)))
			left -= float64(pause.to.Sub(pause.from))
		}
	}
	// The recorder takes the threads in native code in turn. Some, such as the console's
	// reader, are there all the time, so the highest count stands for the whole length.
	for stack, count := range thread.native {
		weight := min(length*count/slices.Max(slices.Collect(maps.Values(r.nativeByThread))), max(left, 0))
		add(stack, weight)
		left -= weight
	}
	total := 0.0
	for _, count := range thread.java {
		total += count
	}
	for stack, count := range thread.java {
		add(stack, left*count/total)
	}
}

// frames writes a stack as Java does. A plugin's class loader has the name of its jar, and a mod's module its id.
func (r *recording) frames(stack jfr.Value) (frames []string) {
	for frame := range stack.Each("frames") {
		method := frame.Get("method")
		text, known := r.frameTexts[method]
		if !known {
			class := method.Get("type")
			text = strings.ReplaceAll(class.Get("name").Text(), "/", ".") + "." + method.Get("name").Text() + "()"
			if loader := class.Get("classLoader", "name").Text(); strings.HasSuffix(loader, ".jar") {
				text = loader + "//" + text
			} else if module := class.Get("package", "module", "name").Text(); module != "" && loader == "TRANSFORMER" {
				text = loader + "/" + module + "@/" + text
			}
			r.frameTexts[method] = text
		}
		frames = append(frames, text)
	}
	return frames
}
