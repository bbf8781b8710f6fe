package console

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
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

const tick = 50 * time.Millisecond

// flavour is how a kind of server prints.
type flavour struct {
	name   string
	banner string
	format string // of a line from the main thread
	echo   string // of a line typed
	// scoreboard is the command that answers markers, if any does.
	scoreboard string
	unknown    []string // what an unknown command prints
}

var (
	vanillaUnknown = []string{"Unknown or incomplete command. See below for error", "%s<--[HERE]"}
	vanilla        = flavour{name: "vanilla", format: "[12:00:00] [Server thread/INFO]: %s\n", scoreboard: "scoreboard", unknown: vanillaUnknown}
	flavours       = []flavour{
		vanilla,
		{name: "Better Fabric Console", format: "[12:00:00 INFO] [Server thread]: [MinecraftServer] %s\n", scoreboard: "scoreboard", unknown: vanillaUnknown},
		{name: "26.3", format: "[12:00:00] [Server thread/INFO]: System chat: %s\n", scoreboard: "scoreboard", unknown: vanillaUnknown},
		{
			name: "NeoForge", banner: "NeoForge mod loading, version 21.3.4, for MC 1.21.3", scoreboard: "scoreboard", unknown: vanillaUnknown,
			format: "[12:00:00] [Server thread/INFO] [minecraft/MinecraftServer]: %s\r\n",
		},
		{
			name: "Paper with JLine and a scoreboard plugin", banner: "This server is running Paper version 1.21.4-1",
			format: "\r\x1b[K\x1b[0m[12:00:00 INFO]: \x1b[91m%s\x1b[0m\r\n>....", scoreboard: "minecraft:scoreboard",
			echo:    "%s\r\r\n\x1b[?1l\x1b>\x1b[?1000l\x1b[?2004l\x1b[?1h\x1b=\x1b[?2004h>....",
			unknown: []string{"Unknown or incomplete command. See below for error\r\n%s<--[HERE]"},
		},
		{
			name: "Spigot", banner: "This server is running CraftBukkit version 4400-Spigot-1 (MC: 1.21.4)", format: vanilla.format,
			scoreboard: "minecraft:scoreboard", unknown: []string{`Unknown command. Type "/help" for help.`},
		},
		{
			name: "Spigot with JLine 2", banner: "This server is running CraftBukkit version 4400-Spigot-1 (MC: 1.21.4)",
			format: "\x1b[2K\r" + vanilla.format + ">", echo: "%s\r\n>",
			scoreboard: "minecraft:scoreboard", unknown: []string{`Unknown command. Type "/help" for help.`},
		},
		{
			name: "Folia", banner: "This server is running Folia version 1.21.4-1", format: "[12:00:00 INFO]: %s\n",
			unknown: []string{"Unknown or incomplete command, see below for error\n%s<--[HERE]"},
		},
	}
	unfamiliar = flavour{name: "unfamiliar", format: "\x1b[1GJanuary 2nd [INFO]: %s\r\n\x1b[1G\x1b[0J> ", echo: "%s\r\r\n", unknown: []string{"Command not found"}}
)

// game imitates a server that runs its waiting console lines once a tick.
type game struct {
	flavour
	*Session
	feed     *Feed
	terminal *Subscription

	mu       sync.Mutex
	queue    []string
	received []string
	frozen   bool
	exited   bool
	// deaf loses the lines that it reads, as Paper does before its world is loaded.
	deaf bool
}

func startGame(t *testing.T, f flavour) *game {
	g := &game{flavour: f, feed: NewFeed()}
	reader, writer := io.Pipe()
	g.Session = NewSession(writer, NewOutput(g.feed, func(logline.Event) {}), "")
	if f.name != unfamiliar.name {
		g.raw("[12:00:00 INFO]: Starting minecraft server version 1.21.4\n[12:00:00 INFO]: " + f.banner + "\n")
		g.raw("[12:00:00 INFO]: Mallory[/127.0.0.1:5] logged in with entity id 7 at (0, 64, 0)\n")
	}
	g.terminal = g.feed.Subscribe()
	go func() {
		for lines := bufio.NewScanner(reader); lines.Scan(); {
			g.mu.Lock()
			if g.queue, g.received = append(g.queue, lines.Text()), append(g.received, lines.Text()); f.echo != "" {
				g.write(fmt.Sprintf(f.echo, lines.Text()))
			}
			g.mu.Unlock()
		}
	}()
	var ticks sync.WaitGroup
	ticks.Go(func() {
		for t.Context().Err() == nil {
			time.Sleep(tick)
			g.tick()
		}
	})
	t.Cleanup(func() {
		ticks.Wait()
		reader.Close()
		g.mu.Lock()
		defer g.mu.Unlock()
		g.exit()
	})
	return g
}

func (g *game) exit() {
	if !g.exited {
		g.exited = true
		g.output.Close()
	}
}

func (g *game) write(raw string) {
	if !g.exited {
		_, _ = io.WriteString(g.output, raw)
	}
}

func (g *game) raw(raw string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.write(raw)
}

func (g *game) freeze(frozen bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.frozen = frozen
}

func (g *game) tick() {
	g.mu.Lock()
	defer g.mu.Unlock()
	for ; len(g.queue) > 0 && !g.frozen; g.queue = g.queue[1:] {
		if !g.deaf {
			g.execute(g.queue[0])
		}
	}
}

func (g *game) execute(line string) {
	say := func(message string) { g.write(fmt.Sprintf(g.format, message)) }
	switch name, rest, _ := strings.Cut(line, " "); name {
	case g.scoreboard:
		say("Unknown scoreboard objective '" + strings.Fields(rest)[3] + "'")
	case "print":
		for message := range strings.SplitSeq(rest, "|") {
			say(message)
		}
	case "raw":
		g.write(strings.ReplaceAll(rest, "|", "\n") + "\n")
	case "later":
		for part := range strings.SplitSeq(rest, "&&") {
			delay, message, _ := strings.Cut(part, " ")
			if pause, _ := time.ParseDuration(delay); pause == 0 {
				say(message)
			} else {
				time.AfterFunc(pause, func() { g.raw(fmt.Sprintf(g.format, message)) })
			}
		}
	case "flood":
		for range 2 * MaxReplyBytes / 1000 {
			say(strings.Repeat("x", 1000))
		}
	case "stop":
		say("Stopping the server")
		g.exit()
	case "list":
		say("There are 0 of a max of 20 players online: ")
	case "tellraw", "quiet":
	default:
		for _, message := range g.unknown {
			say(strings.ReplaceAll(message, "%s", line))
		}
	}
}

// expect runs a command and compares its reply.
func (g *game) expect(t *testing.T, command string, options Options, want Reply) {
	t.Helper()
	got, err := g.Run(t.Context(), command, options)
	if err != nil || fmt.Sprintf("%+v", got) != fmt.Sprintf("%+v", want) {
		t.Errorf("%q: got %+v and %v, want %+v", command, got, err, want)
	}
}

func lines(messages ...string) Reply { return Reply{Lines: messages} }

func eachFlavour(t *testing.T, test func(*testing.T, *game)) {
	for _, f := range flavours {
		t.Run(f.name, func(t *testing.T) { synctest.Test(t, func(t *testing.T) { test(t, startGame(t, f)) }) })
	}
}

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
