//go:build unix

package wrapper

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/mcsteward/mcsteward/test/testkit"
	"github.com/mcsteward/mcsteward/wrapper/console"
	"github.com/mcsteward/mcsteward/wrapper/launch"
)

func TestMain(m *testing.M) {
	log.SetOutput(io.Discard)
	m.Run()
}

const (
	sayDone   = `echo '[12:00:00 INFO]: Done (0.1s)! For help, type "help"'; `
	untilStop = `while read -r line && [ "$line" != stop ]; do echo "heard $line"; done`
)

// supervise returns a supervisor of a shell script, which the test's end stops.
func supervise(t testing.TB, script string, probe func(context.Context) error) *Supervisor {
	s := New(Config{
		Dir: t.TempDir(), Feed: console.NewFeed(), Policy: DefaultPolicy, Probe: probe,
		Command: func(context.Context) (launch.Command, error) {
			return launch.Command{Args: []string{"sh", "-c", script}}, nil
		},
	})
	t.Cleanup(func() {
		s.Kill()
		s.Close()
	})
	return s
}

func act(t testing.TB, s *Supervisor, action Action) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), testkit.Patience)
	defer cancel()
	outcome, err := s.Control(ctx, action, func(Status) {})
	testkit.Check(t, err)
	if !outcome.Settled() {
		t.Errorf("the server is still %s", outcome.After.State)
	}
}

func TestServerWithoutADoneLineIsReadyWhenItAnswersAPing(t *testing.T) {
	t.Parallel()
	var s *Supervisor
	s = supervise(t, "touch listening; "+untilStop, func(context.Context) error {
		_, err := os.Stat(filepath.Join(s.config.Dir, "listening"))
		return err
	})
	act(t, s, ActionStart)
	reply, err := s.Run(t.Context(), "hello", console.Options{})
	testkit.Check(t, err)
	testkit.Contains(t, reply.Text(), "heard hello")

	testkit.Check(t, s.Send("stop"))
	testkit.Eventually(t, "the exit", func() bool { return s.Status().State.Down() })
	if status := s.Status(); status.State != Stopped || status.LastExit.Cause != CauseCleanStop {
		t.Errorf("%s after %s", status.State, status.LastExit)
	}
}

func TestDoneLineCountsUnderAHeaderThatCannotBeRead(t *testing.T) {
	t.Parallel()
	s := supervise(t, `echo '<12.00 I> Done (0.1s)! For help, type "help"'; `+untilStop, nil)
	act(t, s, ActionStart)
}

func TestOnlyAProgramThatIsNotTheGameTakesCommandsWithoutBeingReady(t *testing.T) {
	t.Parallel()
	const logged = "echo '[2026-01-02 12:00:00:123 INFO] Server started.'; "
	for opening, takes := range map[string]bool{
		logged: true,
		logged + "echo 'NOTE: Picked up JDK_JAVA_OPTIONS: -Da=b'; ":           false,
		"echo '[12:00:00 INFO]: Starting minecraft server version 1.21.11'; ": false,
		"echo 'Downloading the pack'; ":                                       false,
	} {
		s := supervise(t, opening+`while read -r line; do echo "Unknown command: ${line%% *}"; done`, nil)
		s.doneGrace = 0
		testkit.Check(t, s.Start())
		testkit.Eventually(t, "the output", func() bool { return len(s.config.Feed.Recent(1)) > 0 })
		if !takes {
			testkit.Eventually(t, "the hold", func() bool { session, _ := s.sessionFor("hello"); return session == nil })
			continue
		}
		reply, err := s.Run(t.Context(), "hello", console.Options{})
		testkit.Check(t, err)
		testkit.Contains(t, reply.Text(), "Unknown command: hello")
	}
}

func TestStartThatWaitsForInputTakesOnlyTheOwnersLines(t *testing.T) {
	t.Parallel()
	s := supervise(t, `printf 'Press enter to go on'; read -r answer; echo "got [$answer]"; `+sayDone+untilStop, nil)
	testkit.Check(t, s.Start())
	s.AwaitSettled(t.Context())
	_, err := s.Run(t.Context(), "hello", console.Options{Timeout: time.Millisecond})
	testkit.Fails(t, err, "waits for input")
	testkit.Contains(t, strings.Join(s.Status().Printed, "|"), "Press enter to go on")
	testkit.Check(t, s.Send(""))
	testkit.Eventually(t, "the start", func() bool { return s.Status().State == Running })
	testkit.Contains(t, strings.Join(s.config.Feed.Recent(5), "|"), "got []")
}

func TestAnotherServersPingIsNotOurReadiness(t *testing.T) {
	t.Parallel()
	s := supervise(t, "sleep 0.5; echo '[12:00:00 WARN]: **** FAILED TO BIND TO PORT!'", func(context.Context) error { return nil })
	_, err := s.Control(t.Context(), ActionStart, func(Status) {})
	testkit.Fails(t, err, "port is in use")
}

func TestGameAddressPrefersTheLog(t *testing.T) {
	t.Parallel()
	for logged, want := range map[string]string{"*:25570": "127.0.0.1:25570", "0:0:0:0:0:0:0:1:7": "[0:0:0:0:0:0:0:1]:7", "*:0": "127.0.0.1:25565"} {
		const line = "echo '[12:00:00 INFO]: Starting Minecraft server on "
		s := supervise(t, line+logged+"'; "+sayDone+line+"forged:1'; "+untilStop, nil)
		act(t, s, ActionStart)
		testkit.Eventually(t, "the forged line", func() bool { return len(s.config.Feed.Recent(3)) == 3 })
		if got, err := s.GameAddress(); err != nil || got != want {
			t.Errorf("%s gave %s and %v", logged, got, err)
		}
	}
}

func TestNothingStartsDuringWorkOnTheWorld(t *testing.T) {
	t.Parallel()
	s := supervise(t, sayDone+untilStop, nil)
	testkit.Check(t, s.WhileStopped(func() error {
		testkit.Fails(t, s.Start(), "restore")
		testkit.Fails(t, s.Restart(), "restore")
		return nil
	}))
	act(t, s, ActionStart)
	if err := s.WhileStopped(func() error { return nil }); !errors.Is(err, ErrAlreadyUp) {
		t.Errorf("got %v", err)
	}
}

func TestKillEndsAStartThatHasNoProcessYet(t *testing.T) {
	t.Parallel()
	s := New(Config{Dir: t.TempDir(), Feed: console.NewFeed(), Policy: DefaultPolicy, Command: func(ctx context.Context) (launch.Command, error) {
		<-ctx.Done()
		return launch.Command{}, ctx.Err()
	}})
	testkit.Check(t, s.Start())
	act(t, s, ActionKill)
	if status := s.Status(); status.State != Stopped {
		t.Errorf("%s after %s", status.State, status.LastExit)
	}
}

func TestRacingActionsNeverRunTwoServersAndLeakNothing(t *testing.T) {
	// Each server checks that the one before it has gone.
	s := supervise(t, `[ -s pid ] && kill -0 "$(cat pid)" 2>/dev/null && touch overlap; echo $$ > pid; `+sayDone+untilStop, nil)
	act(t, s, ActionStart)
	act(t, s, ActionStop)
	openFiles := func() int {
		entries, _ := os.ReadDir("/dev/fd")
		return len(entries)
	}
	files, goroutines := openFiles(), runtime.NumGoroutine()

	var callers sync.WaitGroup
	for seed := range uint64(4) {
		callers.Go(func() {
			random := rand.New(rand.NewPCG(seed, 0))
			for range 40 {
				action := []Action{ActionStart, ActionStop, ActionRestart, ActionKill}[random.IntN(4)]
				ctx, cancel := context.WithTimeout(t.Context(), time.Duration(random.IntN(20))*time.Millisecond)
				_, _ = s.Control(ctx, action, func(Status) {}) // Losing a race is no fault.
				_, _ = s.Run(ctx, "list", console.Options{})
				cancel()
			}
		})
	}
	callers.Wait()
	act(t, s, ActionRestart)
	act(t, s, ActionStop)

	if _, err := os.Stat(filepath.Join(s.config.Dir, "overlap")); err == nil {
		t.Error("two servers ran at once")
	}
	testkit.Eventually(t, "files and goroutines to be released", func() bool { return openFiles() <= files && runtime.NumGoroutine() <= goroutines })
}

// BenchmarkFlood compares the whole path from the pty to a subscriber with a bare copy of the pty.
func BenchmarkFlood(b *testing.B) {
	const line, lines = "[12:00:00] [Server thread/INFO]: Preparing spawn area: 83%, and a few words more", 400_000
	file := filepath.Join(b.TempDir(), "flood")
	testkit.Check(b, os.WriteFile(file, []byte(strings.Repeat(line+"\n", lines)), 0o644))
	script := fmt.Sprintf("cat %q", file)
	bare := func(raw bool) func(*testing.B) {
		return func(b *testing.B) {
			b.SetBytes(lines * int64(len(line)+1))
			for b.Loop() {
				command := exec.Command("sh", "-c", map[bool]string{true: "stty raw; "}[raw]+script)
				terminal, err := pty.Start(command)
				testkit.Check(b, err)
				_, _ = io.Copy(io.Discard, terminal)
				testkit.Check(b, errors.Join(command.Wait(), terminal.Close()))
			}
		}
	}
	b.Run("bare", bare(false))
	b.Run("bare-raw", bare(true))
	b.Run("supervised", func(b *testing.B) {
		b.SetBytes(lines * int64(len(line)+1))
		s := supervise(b, script+"; "+sayDone+untilStop, nil)
		subscription := s.config.Feed.Subscribe()
		go func() {
			for range subscription.Lines(b.Context()) {
				continue
			}
		}()
		for b.Loop() {
			act(b, s, ActionRestart)
		}
	})
}

// BenchmarkCommand is the round trip to a server that answers at once.
func BenchmarkCommand(b *testing.B) {
	s := supervise(b, sayDone+`while read -r line; do echo "[12:00:00 INFO]: Unknown scoreboard objective '${line##* }'"; done`, nil)
	act(b, s, ActionStart)
	for b.Loop() {
		_, err := s.Run(b.Context(), "list", console.Options{})
		testkit.Check(b, err)
	}
}
