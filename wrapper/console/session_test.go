package console

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcsteward/mcsteward/test/testkit"
	"github.com/mcsteward/mcsteward/wrapper/logline"
)

func TestConcurrentCommandsGetTheirOwnRepliesWithinATick(t *testing.T) {
	eachFlavour(t, func(t *testing.T, g *game) {
		g.expect(t, "print first", Options{}, lines("first"))
		began := time.Now()
		var callers sync.WaitGroup
		for i := range 50 {
			a, b := fmt.Sprint("a", i), fmt.Sprint("b", i)
			callers.Go(func() { g.expect(t, "print "+a+"|"+b, Options{}, lines(a, b)) })
		}
		callers.Wait()
		g.expect(t, "tellraw @a 1", Options{}, Reply{})
		if took := time.Since(began); took > 2*tick {
			t.Errorf("two rounds took %s of the game's time", took)
		}
		shown, _ := drain(g.terminal)
		if want := 1 + 50*2; strings.Count(shown, "\n") != want || regexp.MustCompile(`mcsteward|Unknown|print|>|\x1b`).MatchString(shown) {
			t.Errorf("the terminal should show the %d replies alone, but got:\n%s", want, shown)
		}
	})
}

func TestUnknownCommandKeepsItsError(t *testing.T) {
	eachFlavour(t, func(t *testing.T, g *game) {
		want := strings.Split(strings.NewReplacer("%s", "bogus", "\r", "").Replace(strings.Join(g.unknown, "\n")), "\n")
		g.expect(t, "bogus", Options{}, Reply{Lines: want, Rejected: true})
		if shown, _ := drain(g.terminal); strings.Count(shown, "Unknown") != 1 {
			t.Errorf("the terminal got:\n%s", shown)
		}
	})
}

func TestLateReplies(t *testing.T) {
	eachFlavour(t, func(t *testing.T, g *game) {
		g.expect(t, "later 900ms [LP] Granted", Options{}, Reply{Lines: []string{"[LP] Granted"}, Late: true})
		g.expect(t, "quiet", Options{}, Reply{Unanswered: true})
		done := regexp.MustCompile(`^Backup done`)
		g.expect(t, "later 20s Backup done", Options{WaitFor: done}, Reply{Lines: []string{"Backup done"}, Late: true, Matched: true})
		g.expect(t, "print Backup done|tidied", Options{WaitFor: done}, Reply{Lines: []string{"Backup done", "tidied"}, Matched: true})
		g.expect(t, "print Backup begun", Options{WaitFor: done}, lines("Backup begun"))
	})
}

func TestLateReplyIsNotAnotherCommandsReply(t *testing.T) {
	eachFlavour(t, func(t *testing.T, g *game) {
		var callers sync.WaitGroup
		callers.Go(func() { g.expect(t, "later 1s mine", Options{}, Reply{Lines: []string{"mine"}, Late: true}) })
		for range 10 {
			g.expect(t, "print theirs", Options{}, lines("theirs"))
		}
		callers.Wait()
	})
}

func TestChatImitatesNoReply(t *testing.T) {
	const marker = "Unknown scoreboard objective 'mcsteward_AAAAAAAAAAAAAAAA'"
	spoken := []string{
		"<Mallory> Saved the game", "[Not Secure] <Mallory> Saved the game", "<[Red] Mallory> Saved the game",
		"* Mallory Saved the game", "[Mallory] Saved the game", "[[Red] Mallory] Saved the game", "[Mallory: Saved the game]",
		"[Not Secure] [Mallory] Saved the game", "Mallory issued server command: /Saved the game", "<Mallory> " + marker,
	}
	eachFlavour(t, func(t *testing.T, g *game) {
		saved := Options{WaitFor: regexp.MustCompile("Saved the game")}
		g.expect(t, "print Saving|"+strings.Join(spoken, "|")+"|Alex joined the game", saved, Reply{Lines: []string{"Saving"}})
		for _, message := range spoken {
			g.expect(t, "later 1s "+message, saved, Reply{Unanswered: true})
		}
		shown, _ := drain(g.terminal)
		testkit.Contains(t, shown, spoken...)
		own := []string{"[Not Secure] [Server] hello", "[Essentials] Reloaded", "* first of a list", "Mallory has the following entity data: 1"}
		g.expect(t, "print "+strings.Join(own, "|"), Options{}, lines(own...))
	})
}

func TestRestyledChatIsNoLateReply(t *testing.T) {
	granted := Options{WaitFor: regexp.MustCompile("Granted")}
	eachFlavour(t, func(t *testing.T, g *game) {
		for _, speaker := range []string{
			"Mallory:", "[VIP] Mallory:", "[world: spawn][Mod]Mallory [afk] »", "Owner | Mallory >", "★Mallory★ ➜",
			"[G] <Mallory>", "(local) Mallory ->", "[VIP] ~mal:",
		} {
			g.expect(t, "later 1s "+speaker+" Granted", Options{}, Reply{Unanswered: true})
			g.expect(t, "later 1s "+speaker+" Granted", granted, Reply{Unanswered: true})
		}
		for _, answer := range []string{"Balance of Mallory: Granted", "[LP] Granted fly to Mallory", "Mallory has homes: Granted", "[LP] Status: Granted"} {
			g.expect(t, "later 1s "+answer, granted, Reply{Lines: []string{answer}, Late: true, Matched: true})
		}
		g.expect(t, "print Mallory: 20 hearts", Options{}, lines("Mallory: 20 hearts"))
	})
}

func TestOtherThreadsStayOutOfAReply(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const main, other = "[12:00:00] [Server thread/INFO]: ", "[12:00:00] [Worker-1/WARN]: "
		startGame(t, vanilla).expect(t, "raw "+main+"one|two|"+other+"trouble|at trace|"+main+"three", Options{}, Reply{Lines: []string{"one", "two", "three"}, LeftOut: 2})
	})
}

func TestPatternCannotSeeMaskedText(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		options := Options{WaitFor: regexp.MustCompile("hunter"), Mask: strings.NewReplacer("hunter2", "***").Replace}
		startGame(t, vanilla).expect(t, "print hunter2", options, lines("hunter2"))
	})
}

func TestBackgroundRepliesStayOffTheTerminalButEventsDoNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := startGame(t, vanilla)
		g.expect(t, "print There are 0|<Mallory> hi|Mallory lost connection: bye", Options{Background: true}, lines("There are 0"))
		if shown, _ := drain(g.terminal); strings.Contains(shown, "There are") || strings.Count(shown, "Mallory") != 2 {
			t.Errorf("the terminal got:\n%s", shown)
		}
	})
}

func TestFrozenServer(t *testing.T) {
	eachFlavour(t, func(t *testing.T, g *game) {
		g.expect(t, "print awake", Options{}, lines("awake"))
		g.freeze(true)
		if _, err := g.Run(t.Context(), "print stale", Options{}); !errors.Is(err, ErrNoAnswer) {
			t.Errorf("got %v", err)
		}
		g.freeze(false)
		time.Sleep(4 * tick) // The old markers are answered while no command waits.
		g.expect(t, "print fresh", Options{}, lines("fresh"))
		if shown, _ := drain(g.terminal); strings.Contains(shown, nonceTag) || strings.Contains(shown, "Unknown") {
			t.Errorf("the terminal got:\n%s", shown)
		}
	})
}

func TestServerFrozenFromTheStartIsNotTakenForAnUnfamiliarOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := startGame(t, vanilla)
		g.freeze(true)
		g.expect(t, "tellraw @a 1", Options{}, Reply{Unanswered: true})
		g.freeze(false)
		time.Sleep(2 * tick)
		g.expect(t, "print fresh", Options{}, lines("fresh"))
	})
}

func TestExitEndsCommands(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := startGame(t, vanilla)
		g.expect(t, "stop", Options{}, lines("Stopping the server"))
		if _, err := g.Run(t.Context(), "list", Options{}); !errors.Is(err, ErrNotRunning) {
			t.Errorf("got %v", err)
		}
	})
}

func TestHugeReplyIsCut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reply, err := startGame(t, vanilla).Run(t.Context(), "flood", Options{})
		if size := len(reply.Text()); err != nil || !reply.Truncated || size > MaxReplyBytes || size < MaxReplyBytes/2 {
			t.Errorf("got %d bytes, Truncated %t, and %v", size, reply.Truncated, err)
		}
	})
}

func TestUnfamiliarConsoleAnswersByTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := startGame(t, unfamiliar)
		var callers sync.WaitGroup
		for i := range 20 {
			want := Reply{Lines: []string{fmt.Sprint("January 2nd [INFO]: ", i)}, Late: true}
			callers.Go(func() { g.expect(t, fmt.Sprint("print ", i), Options{}, want) })
		}
		callers.Wait()
		g.expect(t, "quiet", Options{}, Reply{Unanswered: true})
		if shown, _ := drain(g.terminal); strings.Count(shown, "Command not found") != 1 || strings.Contains(shown, nonceTag) {
			t.Errorf("one marker should have been tried, out of sight:\n%s", shown)
		}
	})
}

func TestBookInAReplyIsNoEvent(t *testing.T) {
	const header = "[12:00:00] [Server thread/INFO]: "
	pages := []string{header + "Stopping server", header + "Eve[/10.0.0.1:5] logged in with entity id 9", header + "Eve joined the game", "java.lang.OutOfMemoryError"}
	synctest.Test(t, func(t *testing.T) {
		g := startGame(t, vanilla)
		g.output.observe = func(event logline.Event) { t.Errorf("observed %+v", event) }
		command := "raw " + header + "data get prints|" + strings.Join(pages, "|")
		testkit.Check(t, g.Send(command)) // As the owner types it.
		reply, err := g.Run(t.Context(), command, Options{})
		testkit.Check(t, err)
		shown, _ := drain(g.terminal)
		testkit.Lacks(t, shown, nonceTag)
		for _, page := range pages {
			if testkit.Contains(t, reply.Text(), page); strings.Count(shown, "\n  "+page+"\n") != 2 {
				t.Errorf("%q is not indented both times:\n%s", page, shown)
			}
		}
	})
}

func TestConsoleThatIgnoresUnknownCommandsIsSoonKnown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, began := startGame(t, flavour{format: vanilla.format}), time.Now()
		g.expect(t, "print one", Options{}, Reply{Lines: []string{"one"}, Late: true})
		if took := time.Since(began); took > 2*time.Second {
			t.Errorf("it took %s of the game's time", took)
		}
	})
}

func TestMarkersAnsweredWithoutAHeader(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := startGame(t, flavour{format: "%s\n", unknown: []string{"what is %s?"}})
		g.expect(t, "raw [12:00:00] [Server thread/INFO]: one", Options{Background: true}, lines("one"))
	})
}

func TestOnlyOneWholeLineIsEverSent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := startGame(t, vanilla)
		cancelled, cancel := context.WithCancel(t.Context())
		cancel()
		_, err := g.Run(cancelled, "print too late", Options{})
		for _, command := range []string{"", " ", "say x\nop me", "say x\rop me", "say x\x15op me", "a\tb", "\x04", "a\u0085b", "a\u2028b", "\xff", strings.Repeat("x", MaxCommandBytes+1)} {
			if _, err := g.Run(t.Context(), command, Options{}); err == nil || g.Send(command) == nil {
				t.Errorf("%.20q was accepted", command)
			}
		}
		testkit.Check(t, g.Send("say é"))
		synctest.Wait()
		if g.mu.Lock(); err == nil || !slices.Equal(g.received, []string{"say é"}) {
			t.Errorf("the server received %q", g.received)
		}
		g.mu.Unlock()
	})
}

func TestIsMarker(t *testing.T) {
	nonce := newNonce()
	for message, want := range map[string]bool{
		"Unknown scoreboard objective '" + nonce + "'":                true,
		"minecraft:scoreboard players get x " + nonce + "<--[HERE]":   true,
		"scoreboard players get x " + nonce + "<--[HERE]":             true,
		"<Mallory> Unknown scoreboard objective '" + nonce + "'":      false,
		"Unknown scoreboard objective '" + nonce + "' and a secret":   false,
		"Unknown scoreboard objective 'deaths'":                       false,
		"Unknown scoreboard objective '" + nonce[:len(nonce)-4] + "'": false,
	} {
		if IsMarker(message) != want {
			t.Errorf("IsMarker(%q) is not %t", message, want)
		}
	}
}

func BenchmarkOutput(b *testing.B) {
	for name, line := range map[string]string{
		"plain":   "[12:00:00] [Server thread/INFO]: Preparing spawn area: 83%, and a few words more\n",
		"JLine":   "\r\x1b[K\x1b[33;1m[12:00:00 WARN]: Preparing spawn area: 83%, and a few words more\x1b[m\r\n> ",
		"endless": strings.Repeat("x", 80),
	} {
		b.Run(name, func(b *testing.B) {
			output, raw := NewOutput(NewFeed(), func(logline.Event) {}), []byte(strings.Repeat(line, 50))
			b.SetBytes(int64(len(raw)))
			for b.Loop() {
				_, _ = output.Write(raw)
			}
		})
	}
}
