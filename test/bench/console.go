package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/creack/pty"

	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/test/testkit/sample"
)

const (
	floodBytes = 32 << 20
	floods     = 9
	floodEnd   = "the flood is over\n"
)

// standIn is a server that prints the file "flood" when it is told that word.
const standIn = `say() { echo "[12:00:00] [Server thread/INFO]: $1"; }
say 'Starting minecraft server version ` + gameVersion + `'
say 'Done (0.1s)! For help, type "help"'
while read -r line; do
	case $line in
	*'scoreboard players get x '*) say "Unknown scoreboard objective '${line##* }'" ;;
	list) say 'There are 0 of a max of 20 players online: ' ;;
	flood) cat flood ;;
	stop) exit ;;
	esac
done`

// startOnPty runs a server with nothing around it but a raw pty.
func (t *trial) startOnPty(dir string, server ...string) *process {
	cmd := exec.Command("sh", append([]string{"-c", `stty raw -echo && exec "$@"`, "sh"}, server...)...)
	cmd.Dir = dir
	terminal, err := pty.Start(cmd)
	t.check(err)
	t.cleanup(func() { _ = terminal.Close() })
	return t.adopt(cmd, terminal, terminal)
}

// measureCommand asks two sandboxes by turns: one on a bare pty, and one under mcsteward.
func measureCommand(t *trial) {
	const reply = "players online"
	dir, _ := t.sandboxFolder(flatWorld)
	bare := t.startOnPty(dir, t.sandboxCommand()...).console()
	bare.await("Done (")
	c := t.startSandboxSteward(flatWorld).overHTTPS()
	var own, ours timings
	for range 300 {
		t.sleep(probeGap)
		own = append(own, timed(func() {
			bare.typeLine("list")
			bare.await(reply)
		}))
		t.sleep(probeGap)
		ours = append(ours, timed(func() { c.call("server_command", args{"command": "list"}, reply) }))
	}
	extra := ours.median() - own.median()
	t.report(row{
		work: "`server_command` round trip over HTTPS", ours: millis(ours.median()).String(), theirs: fmt.Sprint("bare pty ", millis(own.median())),
		result: fmt.Sprint(millis(extra), " more"), target: "2 ms more", met: extra <= 2*time.Millisecond,
	})
}

// measureFlood has both copy the server's output to a pipe, by turns.
func measureFlood(t *trial) {
	dir, text := t.folder(), sample.Log(t.seed, floodBytes)+floodEnd
	t.writeFile(filepath.Join(dir, "flood"), text)
	ours, bare := t.startRun(dir, "sh", "-c", standIn), t.startOnPty(dir, "sh", "-c", standIn)
	copied, pipe, err := os.Pipe()
	t.check(err)
	t.cleanup(func() { _ = copied.Close() })
	terminal := bare.out
	safe.Go("a bare copy", func() {
		defer pipe.Close()
		_, _ = io.Copy(pipe, terminal) // It ends with an error when the server does.
	})
	bare.out = copied

	took := map[*process]timings{}
	var memory []quantity
	for _, p := range []*process{ours, bare} {
		p.countLinesUntil("\"help\"\n")
	}
	for range floods {
		for _, p := range []*process{ours, bare} {
			var lines int
			took[p] = append(took[p], timed(func() {
				p.typeLine("flood")
				lines = p.countLinesUntil(floodEnd)
			}))
			t.require(lines >= strings.Count(text, "\n"), "only %d lines of the flood came through %q", lines, p.cmd.Args[0])
		}
		memory = append(memory, ours.peakResident())
	}
	rate := func(p *process) float64 { return float64(len(text)) / 1e6 / took[p].median().Seconds() }
	share := 100 * rate(ours) / rate(bare)
	t.report(row{
		work: "Console flood", ours: figure(rate(ours)) + " MB/s", theirs: "bare pty copy " + figure(rate(bare)) + " MB/s",
		result: figure(share) + " %", target: "80 %", met: share >= 80,
	})
	t.report(within(fmt.Sprintf("Peak memory after %d MiB of flood", floods*floodBytes>>20),
		memory[floods-1], memory[0], fmt.Sprintf("after %d MiB", floodBytes>>20), 1.25))
}

// countLinesUntil reads the output up to a mark, after which the process must fall silent.
func (p *process) countLinesUntil(mark string) (lines int) {
	buffer, kept := make([]byte, 256<<10), 0
	for {
		n, err := p.out.Read(buffer[kept:])
		p.t.check(err)
		p.t.check(p.t.ctx.Err())
		lines += bytes.Count(buffer[kept:kept+n], []byte("\n"))
		// Our own notices may follow the mark.
		tail := buffer[max(0, kept+n-512) : kept+n]
		if bytes.Contains(tail, []byte(mark)) {
			return lines
		}
		kept = copy(buffer, tail)
	}
}
