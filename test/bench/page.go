package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"
)

const pageWalk = 20 * time.Second

// measurePage has a bot walk with no page open, and then with ten, in a Chromium that shares the machine.
func measurePage(t *trial) {
	chromium, err := exec.LookPath("chromium")
	t.check(err)
	dir, _ := t.sandboxFolder()
	s := t.startSteward(dir, append(t.sandboxCommand(), "--regions")...)
	c := s.overHTTPS()
	c.call("spawn_bot", args{"name": "Walker"}, "")
	c.awaitLand("Walker", usualView)
	s.settle()

	browser := t.start(dir, "node", filepath.Join(t.root, "test", "peers", "page", "bench.mjs"), chromium, t.binary, dir).console()
	number := func(after string) float64 {
		value, err := strconv.ParseFloat(browser.await(after), 64)
		t.check(err)
		return value
	}
	t.report(under("The page's first view, with an empty cache", quantity{number("first view "), "ms"}, 1000))

	frames := number("frames a second ")

	goal := c.position("Walker").Offset(1000, 0, 0)
	walk := func() (late float64, description string) {
		before := s.metrics()
		c.try("move_to_position", args{"x": goal.X, "z": goal.Z, "bot": "Walker", "timeoutMs": pageWalk.Milliseconds()})
		after := s.metrics()
		late = after["bot_late_ticks"] - before["bot_late_ticks"]
		return late, fmt.Sprintf("%v of %v", late, after["bot_ticks"]-before["bot_ticks"])
	}
	lateAlone, alone := walk()
	browser.typeLine("open")
	browser.await("ten pages are open")
	late, watched := walk()
	browser.typeLine("close")
	t.report(row{work: "A walking bot's late ticks, with ten pages open", ours: watched, theirs: "no page: " + alone, target: "no more", met: late <= lateAlone})
	t.report(row{
		work: "A bot's view on the page", ours: figure(frames) + " frames a second", theirs: "with ten pages: " + figure(number("frames a second ")),
		target: "3", met: frames >= 3,
	})
}
