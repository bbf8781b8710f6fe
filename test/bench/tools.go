package main

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

// quickBudget is how long a quick call is repeated, on each way in.
const quickBudget = 150 * time.Millisecond

// toolCase is one call to time.
type toolCase struct {
	tool string
	// input says what grows with the scale, at its usual size.
	input string
	args  args
	// want is part of the right answer.
	want string
	// prepare, if set, comes before each call and is not timed. Such a call is made once on each way in.
	prepare func()
}

// measureTools prints the time of every tool, or of those wanted, at the usual size and at ten times that.
func measureTools(t *trial, wanted []string) {
	var lines [][]string
	for _, scale := range []int{1, 10} {
		w := t.openWorkshop(scale)
		cases := slices.Concat(w.senseCases(), w.actionCases(), w.adminCases())
		w.requireAllCovered(cases)
		cases = slices.DeleteFunc(cases, func(c toolCase) bool { return len(wanted) > 0 && !slices.Contains(wanted, c.tool) })
		t.require(len(cases) > 0, "there is no tool among %q", wanted)
		for i, c := range cases {
			if scale == 1 {
				lines = append(lines, []string{"`" + c.tool + "`", c.input})
			}
			https, cpu := w.timeOver(w.https, c)
			stdio, _ := w.timeOver(w.stdio, c)
			lines[i] = append(lines[i], https.String(), cpu.String(), stdio.String(), w.timeInScript(c))
		}
		fmt.Printf("Peak memory at %dx: %v.\n", scale, w.peakResident())
		w.stop()
	}
	fmt.Println()
	printHeader(os.Stdout, "Tool", "Usual input", "HTTPS", "Its CPU", "stdio", "Script", "10x: HTTPS", "Its CPU", "stdio", "Script")
	for _, line := range lines {
		printCells(os.Stdout, line...)
	}
}

// requireAllCovered keeps a new tool from going untimed.
func (w *workshop) requireAllCovered(cases []toolCase) {
	for _, raw := range w.https.request("tools/list", args{}).Result.Tools {
		var listed struct{ Name string }
		w.t.check(json.Unmarshal(raw, &listed))
		if slices.Contains([]string{"world_info", "world_find", "world_map", "world_diff"}, listed.Name) {
			continue // The world rows time them, on real chunks.
		}
		w.t.require(slices.ContainsFunc(cases, func(c toolCase) bool { return c.tool == listed.Name }), "no case times %s", listed.Name)
	}
}

// timeOver returns the median time of a call, and the mean CPU time that mcsteward spends on one.
func (w *workshop) timeOver(way *client, c toolCase) (took, cpu quantity) {
	least, budget := 3, quickBudget
	if c.prepare != nil {
		c.prepare()
		least, budget = 1, 0
	}
	before := w.cpuTime()
	all := repeat(least, budget, func() { way.call(c.tool, c.args, c.want) })
	return millis(all.median()), millis((w.cpuTime() - before) / time.Duration(len(all)))
}

// timeInScript goes by the script's own clock, so the engine's start is left to the row of run_code.
func (w *workshop) timeInScript(c toolCase) string {
	if !strings.Contains(w.reference, "\n"+c.tool+"(") {
		return ""
	}
	budget := quickBudget
	if c.prepare != nil {
		c.prepare()
		budget = 0
	}
	arguments, err := json.Marshal(c.args)
	w.t.check(err)
	code := fmt.Sprintf(`const began = Date.now(); let calls = 0
		do { %s({...%s}); calls++ } while (Date.now() - began < %d);
		"took=" + (Date.now() - began) / calls`, c.tool, arguments, budget.Milliseconds())
	_, rest, _ := strings.Cut(w.https.call("run_code", args{"code": code}, "took="), "took=")
	number, _, _ := strings.Cut(rest, `"`)
	took, err := strconv.ParseFloat(number, 64)
	w.t.check(err)
	return quantity{took, "ms"}.String()
}
