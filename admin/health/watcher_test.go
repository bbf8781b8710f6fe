package health

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcsteward/mcsteward/admin/history"
	"github.com/mcsteward/mcsteward/admin/jvm"
	"github.com/mcsteward/mcsteward/admin/profile"
	"github.com/mcsteward/mcsteward/internal/event"
	"github.com/mcsteward/mcsteward/test/testkit"
	"github.com/mcsteward/mcsteward/wrapper"
	"github.com/mcsteward/mcsteward/wrapper/console"
)

// scene is how a made-up server behaves. The zero value is a healthy one.
type scene struct {
	// stack, if set, is where the main thread is instead of at rest. With moving, its place in the tick changes.
	stack                   []string
	moving, cycling         bool
	silent, writing, unseen bool
	tick                    float64
}

var (
	mainLoop = []string{"net.minecraft.server.MinecraftServer.tickServer(M:1)", "net.minecraft.server.MinecraftServer.runServer(M:2)"}
	inPlugin = append([]string{"org.example.Shop.load(S:1)"}, mainLoop...)
	inSave   = append([]string{"net.minecraft.server.MinecraftServer.saveAllChunks(M:3)"}, mainLoop...)
	inGame   = append([]string{"abc.a(SourceFile:1)"}, mainLoop...)
)

// rig is that server, its process and its watcher, on the test's own clock.
type rig struct {
	*Watcher
	mu      sync.Mutex
	scene   scene
	status  wrapper.Status
	changed chan struct{}
	// lines counts what our commands wrote to the log.
	lines, dumps int
	free         int64
	ended        []string
	events       []event.Event
}

func withRig(t *testing.T, timeout time.Duration, first scene, test func(*testing.T, *rig)) {
	dir := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		r := &rig{scene: first, status: wrapper.Status{State: wrapper.Running, Since: time.Now(), PID: -1}, changed: make(chan struct{}), free: 1 << 40}
		r.Watcher = New(Config{
			Dir: dir, DumpDir: filepath.Join(dir, "dumps"), Server: r, Feed: console.NewFeed(), Events: &event.Stream{}, History: &history.Store{Dir: dir},
			HangTimeout: func() time.Duration { return timeout },
			Explain: func(context.Context) profile.Explain {
				return func(frames []string) profile.Cause {
					return map[string]profile.Cause{inPlugin[0]: {Culprit: "Shop"}}[frames[0]]
				}
			},
			Disk: func() (disk Disk, _ error) {
				r.locked(func() { disk = Disk{"the server folder", r.free} })
				return disk, nil
			},
			Load: func() (int, float64) { return 3, 0.5 },
		})
		r.open = func(int, *jvm.VM) process { return r }
		events := r.config.Events.Subscribe(t.Context())
		go func() {
			for _, happened := range events {
				r.locked(func() { r.events = append(r.events, happened) })
			}
		}()
		defer r.Start(t.Context())()
		time.Sleep(time.Minute)
		synctest.Wait()
		test(t, r)
	})
}

func (r *rig) locked(work func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	work()
}

func (r *rig) now() (s scene) {
	r.locked(func() { s = r.scene })
	return s
}

// play sets the scene for a time, and returns the verdict then.
func (r *rig) play(s scene, length time.Duration) string {
	r.locked(func() { r.scene = s })
	time.Sleep(length)
	synctest.Wait()
	return r.Verdict().String()
}

func (r *rig) enter(state wrapper.State, exit *wrapper.Exit) {
	r.locked(func() {
		r.status.State, r.status.Since, r.status.LastExit = state, time.Now(), cmp.Or(exit, r.status.LastExit)
		close(r.changed)
		r.changed = make(chan struct{})
	})
	time.Sleep(time.Second)
}

func (r *rig) kinds() string {
	synctest.Wait()
	var kinds []string
	r.locked(func() {
		for _, happened := range r.events {
			kinds = append(kinds, string(happened.Kind()))
		}
	})
	return strings.Join(kinds, " ")
}

func (r *rig) Status() (status wrapper.Status) {
	r.locked(func() { status = r.status })
	return status
}

func (r *rig) Changed() (changed <-chan struct{}) {
	r.locked(func() { changed = r.changed })
	return changed
}

func (r *rig) AwaitAnswer(ctx context.Context) bool {
	for r.now().silent {
		if !sleep(ctx, time.Second) {
			return false
		}
	}
	r.locked(func() { r.lines++ })
	return true
}

func (r *rig) Run(context.Context, string, console.Options) (console.Reply, error) {
	if r.now().silent {
		return console.Reply{}, console.ErrNoAnswer
	}
	r.locked(func() { r.lines += 6 })
	return console.Reply{Lines: []string{fmt.Sprintf("Average time per tick: %.1fms (Target: 50.0ms)", r.now().tick)}}, nil
}

func (r *rig) EndFrozen(_ time.Time, reason string) bool {
	r.locked(func() { r.ended, r.status.State = append(r.ended, reason), wrapper.Stopping })
	return true
}

func (r *rig) look() look {
	s := r.now()
	if s.unseen {
		return look{resting: true, cores: -1}
	}
	return look{known: true, ticking: true, resting: s.stack == nil, cycling: s.stack == nil || s.cycling, cores: 0.2}
}

func (r *rig) learn() bool                { return false }
func (r *rig) learnPolling() bool         { return false }
func (r *rig) writesWorld(time.Time) bool { return r.now().writing }

func (r *rig) dump(context.Context) (jvm.Dump, error) {
	s := r.now()
	if s.stack == nil {
		return jvm.Dump{}, errors.New("it rests")
	}
	frames := slices.Clone(s.stack)
	r.locked(func() {
		if r.dumps++; s.moving {
			frames[1] = fmt.Sprintf("net.minecraft.server.MinecraftServer.tickServer(M:%d)", r.dumps%2)
		}
	})
	return jvm.Dump{Text: "all threads", Threads: []jvm.Thread{{Name: profile.MainThread, Frames: frames}}}, nil
}

func TestFreezeIsNoticedWithinAMinuteAndEndedAfterTheTimeout(t *testing.T) {
	for name, before := range map[string]scene{"calm": {}, "overloaded": {stack: inPlugin, tick: 200}} {
		t.Run(name, func(t *testing.T) {
			withRig(t, 5*time.Minute, before, func(t *testing.T, r *rig) {
				frozen := scene{stack: inPlugin, silent: true}
				testkit.Contains(t, r.play(frozen, 55*time.Second), "unhealthy (frozen)", "in the code of Shop", "dumps/threads-", "will be restarted")
				if r.play(frozen, 3*time.Minute+30*time.Second); len(r.ended) > 0 {
					t.Fatal("it was ended early")
				}
				testkit.Contains(t, r.play(frozen, 40*time.Second), "unhealthy (frozen)", "being restarted")
				testkit.Contains(t, strings.Join(r.ended, ""), "frozen for 5 min 0 s, in the code of Shop")

				r.enter(wrapper.Crashed, &wrapper.Exit{Time: time.Now(), Cause: wrapper.CauseCrash})
				r.enter(wrapper.Starting, nil)
				testkit.Contains(t, r.play(scene{}, time.Minute), "unhealthy (down)")
				testkit.Lacks(t, r.kinds(), "recovered")
				r.enter(wrapper.Running, nil)
				if kinds := r.kinds(); strings.Count(kinds, "frozen") != 1 || !strings.HasSuffix(kinds, "recovered") {
					t.Errorf("the events are %s", kinds)
				}
			})
		})
	}
}

func TestWhatIsNoHangIsNeverRestarted(t *testing.T) {
	for name, c := range map[string]struct {
		scene scene
		line  string
		want  string
	}{
		"a save by its stack":               {scene: scene{stack: inSave, silent: true}, want: "healthy"},
		"a save by its log line":            {scene: scene{stack: inGame, silent: true}, line: "Saving the game (this may take a moment!)", want: "healthy"},
		"a save by its writes":              {scene: scene{stack: inGame, silent: true, writing: true}, want: "healthy"},
		"a dead console":                    {scene: scene{silent: true}, want: "degraded (not answering)"},
		"a dead console and no /proc":       {scene: scene{silent: true, unseen: true}, want: "degraded (not answering)"},
		"a dead console and slow ticks":     {scene: scene{stack: inGame, moving: true, silent: true}, want: "degraded (not answering)"},
		"a dead console and an odd rest":    {scene: scene{stack: inGame, cycling: true, silent: true}, want: "degraded (not answering)"},
		"slow ticks, all within a plugin":   {scene: scene{stack: inPlugin, tick: 900}, want: "degraded (lagging)"},
		"a sprint or a busy, timely server": {scene: scene{stack: inGame, moving: true, tick: 1}, want: "healthy"},
	} {
		t.Run(name, func(t *testing.T) {
			withRig(t, 5*time.Minute, scene{}, func(t *testing.T, r *rig) {
				r.play(scene{}, 15*time.Minute) // The routine question then falls within the scene.
				r.log.note("[12:00:00] [Server thread/INFO]: " + c.line)
				if got := r.play(c.scene, 25*time.Minute); !strings.HasPrefix(got, c.want) || len(r.ended) > 0 {
					t.Errorf("it is %s, and was ended %d times", got, len(r.ended))
				}
				testkit.Lacks(t, r.kinds(), "frozen")
				if got := r.play(scene{}, time.Minute); got != "healthy" {
					t.Errorf("afterwards it is %s", got)
				}
			})
		})
	}
}

func TestSaveThatWritesNothingIsAFreezeInTheEnd(t *testing.T) {
	withRig(t, 5*time.Minute, scene{}, func(t *testing.T, r *rig) {
		if r.play(scene{stack: inSave, silent: true}, savePatience+time.Minute); len(r.ended) != 1 {
			t.Error("it was not ended")
		}
	})
}

func TestPlayersCannotFeignASave(t *testing.T) {
	var log logSigns
	log.note("[12:00:00] [Server thread/INFO]: <Ann> Saving the game")
	log.note("[12:00:00] [Server thread/INFO]: <Ann> Can't keep up! Is the server overloaded? Running 5025ms or 100 ticks behind")
	if got := log.take(); got != (signs{}) {
		t.Errorf("got %+v", got)
	}
}

func TestFreezeIsOnlyReportedWithoutATimeoutOrAConsoleThatEverWorked(t *testing.T) {
	for timeout, first := range map[time.Duration]scene{0: {}, time.Minute: {silent: true}} {
		withRig(t, timeout, first, func(t *testing.T, r *rig) {
			testkit.Contains(t, r.play(scene{stack: inPlugin, silent: true}, 10*time.Minute), "frozen", "will not be restarted")
			if got := r.play(scene{}, 5*time.Second); got != "healthy" || len(r.ended) > 0 {
				t.Errorf("after a thaw it is %s, and was ended %d times", got, len(r.ended))
			}
		})
	}
}

func TestStartOfAnyLengthIsNotWatched(t *testing.T) {
	withRig(t, time.Minute, scene{}, func(t *testing.T, r *rig) {
		r.enter(wrapper.Starting, nil) // as during a world upgrade
		if got := r.play(scene{stack: inGame, silent: true}, time.Hour); got != "healthy" || len(r.ended) > 0 {
			t.Errorf("it is %s", got)
		}
	})
}

// suspendingRig holds up one look for hours, as a host does that is suspended while its clock runs on.
type suspendingRig struct {
	*rig
	looks int
}

func (s *suspendingRig) look() look {
	if s.looks++; s.looks == 15 {
		time.Sleep(3 * time.Hour)
	}
	return s.rig.look()
}

func TestTimeInWhichTheHostWasSuspendedDoesNotCount(t *testing.T) {
	withRig(t, 5*time.Minute, scene{}, func(t *testing.T, r *rig) {
		r.enter(wrapper.Starting, nil)
		r.open = func(int, *jvm.VM) process { return &suspendingRig{rig: r} }
		r.enter(wrapper.Running, nil)
		r.play(scene{stack: inPlugin, silent: true}, 3*time.Hour+20*time.Second)
		r.play(scene{}, time.Minute)
		testkit.Lacks(t, r.kinds(), "frozen")
	})
}

func TestWatchingIsQuiet(t *testing.T) {
	for most, s := range map[int]scene{2: {}, 10: {unseen: true}} {
		withRig(t, 5*time.Minute, s, func(t *testing.T, r *rig) {
			before := r.lines
			if r.play(s, time.Hour); r.lines-before > most || r.dumps > 0 || r.kinds() != "" {
				t.Errorf("%d lines, %d dumps, and the events %q", r.lines-before, r.dumps, r.kinds())
			}
		})
	}
}

func TestSpikeAndFiguresEnterTheHistory(t *testing.T) {
	withRig(t, 5*time.Minute, scene{}, func(t *testing.T, r *rig) {
		r.play(scene{stack: inPlugin, silent: true}, 6*time.Second)
		r.play(scene{}, 3*time.Minute)
		period, err := r.config.History.Period(time.Now().Add(-time.Hour), time.Now())
		testkit.Check(t, err)
		if len(period.Incidents) != 1 || period.Incidents[0].Cause.Culprit != "Shop" || r.kinds() != "lag_spike" {
			t.Errorf("got %+v and the events %q", period.Incidents, r.kinds())
		}
		if tick := period.Summary(history.Tick); tick.Count != 4 || tick.First != 10 || tick.Most < 11 || period.Summary(history.Players).Most != 3 {
			t.Errorf("got %+v", tick)
		}
	})
}

func TestCrashLoopLastsUntilTheServerIsSteadyOrStopped(t *testing.T) {
	withRig(t, 0, scene{}, func(t *testing.T, r *rig) {
		crashThrice := func() {
			for range loopCrashes {
				r.enter(wrapper.Running, nil)
				r.enter(wrapper.Crashed, &wrapper.Exit{Time: time.Now(), Cause: wrapper.CauseCrash})
			}
			testkit.Contains(t, r.Verdict().String(), "unhealthy (down, crash loop)")
		}
		crashThrice()
		r.enter(wrapper.Running, nil)
		testkit.Contains(t, r.Verdict().String(), "degraded (crash loop)")
		steady := r.play(scene{}, steadyRun+time.Second)
		crashThrice()
		if r.enter(wrapper.Stopped, nil); steady != "healthy" || r.Verdict().Level() != Healthy {
			t.Errorf("it is %s when steady, and %s when stopped", steady, r.Verdict())
		}
	})
}

func TestLowDiskIsAnnouncedOnce(t *testing.T) {
	withRig(t, 0, scene{}, func(t *testing.T, r *rig) {
		for _, free := range []int64{500, 520, 10, 520, 900} {
			r.locked(func() { r.free = free << 20 })
			if got := r.play(scene{}, time.Minute); strings.Contains(got, "Saves may fail") != (free == 10) {
				t.Errorf("with %d MiB it is %s", free, got)
			}
		}
		if r.kinds() != "disk_low health_changed recovered" {
			t.Errorf("the events are %s", r.kinds())
		}
	})
}
