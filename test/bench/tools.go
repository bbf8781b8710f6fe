package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	// quickBudget is how long a quick call is repeated, on each way in.
	quickBudget = 100 * time.Millisecond
	// steepGrowth is the growth in CPU time, for ten times the input, that noise does not explain.
	steepGrowth = 15
)

// scales multiply the usual size of each input.
var scales = [2]int{1, 10}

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

// once is the preparation of a slow call that needs none.
func once() {}

// suite is the cases that share a kind of server folder.
type suite struct {
	open func(t *trial, scale int) *workshop
	// cases only describes the calls. It does no work, so it may be given an empty workshop.
	cases func(*workshop) []toolCase
	// instances above 0 has so many workshops share out the cases of both scales, which must then be in their arguments alone.
	instances int
}

func suites() []suite {
	return []suite{
		{open: (*trial).openBusyWorkshop, cases: func(w *workshop) []toolCase { return slices.Concat(w.senseCases(), w.adminCases()) }},
		{open: (*trial).openBotWorkshop, cases: (*workshop).actionCases, instances: 8},
		{open: (*trial).openWorldWorkshop, cases: (*workshop).worldCases},
		{open: (*trial).openJavaWorkshop, cases: (*workshop).javaCases},
		{open: (*trial).openTickingWorkshop, cases: (*workshop).profileCases, instances: 2},
	}
}

func (s suite) listCases() []toolCase { return s.cases(&workshop{steward: &steward{}, scale: 1}) }

// toolTimes are one case's times at one scale. A way that does not offer the tool has none.
type toolTimes struct {
	https, stdio, script, page *time.Duration
	// cpu is mcsteward's for a call over HTTPS, or else from the page.
	cpu time.Duration
	// wrong is the first wrong answer, if there was one.
	wrong error
}

// toolRow is a case with its times at each scale.
type toolRow struct {
	toolCase
	times [len(scales)]toolTimes
}

// measureTools prints the time of every tool, or of those wanted, at the usual size and at ten times that.
func measureTools(t *trial, wanted []string) {
	for _, name := range wanted {
		t.require(slices.ContainsFunc(suites(), func(s suite) bool {
			return slices.ContainsFunc(s.listCases(), func(c toolCase) bool { return c.tool == name })
		}), "there is no tool %q", name)
	}
	var table toolTable
	defer func() { table.print(os.Stdout) }() // A failure keeps the suites that came before it.
	for _, s := range suites() {
		rows := map[int]*toolRow{}
		var order []int
		for i, c := range s.listCases() {
			if len(wanted) == 0 || slices.Contains(wanted, c.tool) {
				rows[i], order = &toolRow{toolCase: c}, append(order, i)
			}
		}
		if len(order) == 0 {
			continue
		}
		took := timed(func() {
			if s.instances > 0 {
				s.runSideBySide(t, order, rows)
				return
			}
			for at, scale := range scales {
				w := s.open(t, scale)
				cases := s.cases(w)
				for _, i := range order {
					rows[i].times[at] = w.timeEachWay(cases[i])
				}
				table.peaks[at] = max(table.peaks[at], w.peakResident().value)
				w.stop()
			}
		})
		for _, i := range order {
			table.rows = append(table.rows, *rows[i])
		}
		fmt.Fprintf(os.Stderr, "%s to %s took %.0f s\n", rows[order[0]].tool, rows[order[len(order)-1]].tool, took.Seconds())
	}
	var wrong []error
	for _, r := range table.rows {
		wrong = append(wrong, r.times[0].wrong, r.times[1].wrong)
	}
	t.check(errors.Join(wrong...))
}

// runSideBySide is for cases that wait for game time. Each instance has one at a time, so that its CPU time is that call's.
func (s suite) runSideBySide(t *trial, order []int, rows map[int]*toolRow) {
	type task struct{ index, at int }
	tasks := make(chan task, len(order)*len(scales))
	for at := range slices.Backward(scales[:]) { // The long ones go first.
		for _, i := range order {
			tasks <- task{i, at}
		}
	}
	close(tasks)
	var opened sync.WaitGroup
	var runners []func()
	for range min(s.instances, len(tasks)) {
		opened.Add(1)
		runners = append(runners, func() {
			var w *workshop
			func() {
				defer opened.Done()
				w = s.open(t, 1)
			}()
			defer w.stop()
			opened.Wait()
			for next := range tasks {
				w.scale = scales[next.at]
				rows[next.index].times[next.at] = w.timeEachWay(s.cases(w)[next.index])
			}
		})
	}
	t.together(runners...)
}

// toolTable is the table of every tool.
type toolTable struct {
	rows []toolRow
	// peaks are of resident memory at each scale, in mebibytes.
	peaks [len(scales)]float64
}

func (table toolTable) print(w io.Writer) {
	if len(table.rows) == 0 {
		return
	}
	printHeader(w, "Tool", "Usual input", "CPU", "HTTPS", "stdio", "Script", "Page")
	var steep []string
	for _, r := range table.rows {
		usual, large := r.times[0], r.times[1]
		if usual.wrong != nil || large.wrong != nil {
			printCells(w, "`"+r.tool+"`", "**wrong answer**", "", "", "", "", "")
			continue
		}
		printCells(w, "`"+r.tool+"`", r.input, timePair(&usual.cpu, &large.cpu), timePair(usual.https, large.https),
			timePair(usual.stdio, large.stdio), timePair(usual.script, large.script), timePair(usual.page, large.page))
		if growth := float64(large.cpu) / float64(usual.cpu); growth > steepGrowth {
			steep = append(steep, fmt.Sprintf("`%s` (%.0fx)", r.tool, growth))
		}
	}
	if len(steep) == 0 {
		steep = []string{"no tool"}
	}
	fmt.Fprintf(w, "\nCPU time grows over %d times for %s.", steepGrowth, strings.Join(steep, ", "))
	if table.peaks[0] > 0 {
		fmt.Fprintf(w, " Peak memory was %s MiB at the usual size, and %s MiB at ten times that.", figure(table.peaks[0]), figure(table.peaks[1]))
	}
	fmt.Fprintln(w)
}

// timePair gives both scales' times in milliseconds.
func timePair(usual, large *time.Duration) string {
	if usual == nil || large == nil {
		return ""
	}
	return figure(millis(*usual).value) + "/" + figure(millis(*large).value)
}
