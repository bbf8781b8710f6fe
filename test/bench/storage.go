package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/mcsteward/mcsteward/test/testkit/sample"
)

const flatWorld = "level-type=minecraft:flat"

// shell runs a script in dir, and returns what it printed.
func (t *trial) shell(dir, script string) string {
	cmd := exec.CommandContext(t.ctx, "sh", "-c", script)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	t.require(err == nil, "%s: %v: %.500s", script, err, output)
	return string(output)
}

// appendLog adds text to the running server's log so many times.
func (s *steward) appendLog(text string, times int) {
	file, err := os.OpenFile(filepath.Join(s.dir, "logs", "latest.log"), os.O_WRONLY|os.O_APPEND, 0)
	s.t.check(err)
	for i := 0; i < times && err == nil; i++ {
		_, err = io.WriteString(file, text)
	}
	s.t.check(errors.Join(err, file.Sync(), file.Close()))
}

func measureLogs(t *trial) {
	const (
		info   = "[12:00:00] [Server thread/INFO]: "
		needle = "Player77 found an elytra"
		last   = "Saved the game"
	)
	s := t.startSandboxSteward(flatWorld)
	c, mebibyte := s.overHTTPS(), sample.Log(t.seed, 1<<20)
	// The one match is at the start, so that neither can stop early.
	s.appendLog(info+needle+"\n", 1)
	tail := func(mebibytes int) quantity {
		s.appendLog(mebibyte, mebibytes)
		s.appendLog(info+last+"\n", 1)
		return c.timeCall(20, time.Second, "server_logs", args{"lines": 100}, last)
	}
	small, large := tail(1), tail(1023)
	t.report(within("Last 100 lines of a 1 GiB log", large, small, "1 MiB log", 2))

	var ours, grep timings
	for range 5 {
		ours = append(ours, timed(func() { c.call("server_logs", args{"pattern": "elytra"}, needle) }))
		grep = append(grep, timed(func() {
			t.require(t.shell(s.dir, "grep -F elytra logs/latest.log") == info+needle+"\n", "grep found something else")
		}))
	}
	t.report(within("Literal search of a 1 GiB log", millis(ours.median()), millis(grep.median()), "`grep -F`", 2))
}

func measureSize(t *trial) {
	info, err := os.Stat(t.binary)
	t.check(err)
	t.report(under("Size of the binary", mebibytes(info.Size()), 36))

	// `bot` serves the player preset, and needs no server for that.
	tools := t.start(t.scratch, t.binary, "bot", "--host", "127.0.0.1", "--port", fmt.Sprint(t.freePort())).overStdio().request("tools/list", args{}).Result.Tools
	size := 0
	for _, listed := range tools {
		size += len(listed) + len(",")
	}
	t.report(under(fmt.Sprintf("Listing of the `player` preset, %d tools", len(tools)), quantity{float64(size) / float64(len(tools)), "bytes a tool"}, 650))
}
