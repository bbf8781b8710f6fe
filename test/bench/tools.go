package main

import (
	"errors"
	"fmt"
	"io"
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
	name string
	open func(t *trial, scale int) *workshop
	// cases only describes the calls. It does no work, so it may be given an empty workshop.
	cases func(*workshop) []toolCase
	// instances above 0 has so many workshops share out the cases of both scales, which must then be in their arguments alone.
	instances int
}

func suites() []suite {
	return []suite{
		{name: "senses and files", open: (*trial).openBusyWorkshop, cases: func(w *workshop) []toolCase { return slices.Concat(w.senseCases(), w.adminCases()) }},
		{name: "actions", open: (*trial).openBotWorkshop, cases: (*workshop).actionCases, instances: 8},
		{name: "worlds", open: (*trial).openWorldWorkshop, cases: (*workshop).worldCases},
		{name: "installs", open: (*trial).openJavaWorkshop, cases: (*workshop).javaCases},
		{name: "profiles", open: (*trial).openTickingWorkshop, cases: (*workshop).profileCases, instances: 2},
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

// isSound reports whether the case was timed, and gave right answers.
func (times toolTimes) isSound() bool {
	return times.wrong == nil && (times.https != nil || times.page != nil)
}

// toolRow is a case with its times at each scale.
type toolRow struct {
	toolCase
	times [len(scales)]toolTimes
}

// planTools makes a trial of each suite that has a wanted tool, so that one's failure spares the others.
func planTools(wanted []string, seed uint64) (trials []plannedTrial, err error) {
	unknown := slices.Clone(wanted)
	for _, s := range suites() {
		var picked []int
		for i, c := range s.listCases() {
			if len(wanted) == 0 || slices.Contains(wanted, c.tool) {
				picked = append(picked, i)
				unknown = slices.DeleteFunc(unknown, func(name string) bool { return name == c.tool })
			}
		}
		if len(picked) > 0 {
			trials = append(trials, plannedTrial{group: group{name: s.name, measure: func(t *trial) { s.measure(t, picked) }}, seed: seed})
		}
	}
	if len(unknown) > 0 {
		return nil, fmt.Errorf("there is no tool %q", unknown[0])
	}
	return trials, nil
}

// measure times the cases with these indexes, at the usual size and at ten times that.
func (s suite) measure(t *trial, order []int) {
	rows, listed := map[int]*toolRow{}, s.listCases()
	for _, i := range order {
		rows[i] = &toolRow{toolCase: listed[i]}
		t.tools.rows = append(t.tools.rows, rows[i])
	}
	if s.instances > 0 {
		s.runSideBySide(t, order, rows)
	} else {
		s.runInTurn(t, order, rows)
	}
	var wrong []error
	for _, i := range order {
		wrong = append(wrong, rows[i].times[0].wrong, rows[i].times[1].wrong)
	}
	t.check(errors.Join(wrong...))
}

func (s suite) runInTurn(t *trial, order []int, rows map[int]*toolRow) {
	for at, scale := range scales {
		w := s.open(t, scale)
		cases := s.cases(w)
		for _, i := range order {
			rows[i].times[at] = w.timeEachWay(cases[i])
		}
		t.tools.peaks[at] = max(t.tools.peaks[at], w.peakResident().value)
		w.stop()
	}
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
	rows []*toolRow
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
		if !usual.isSound() || !large.isSound() {
			printCells(w, "`"+r.tool+"`", "**failed**", "", "", "", "", "")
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
