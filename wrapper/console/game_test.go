package console

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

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
