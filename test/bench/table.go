package main

import (
	"fmt"
	"io"
	"math"
	"strings"
	"time"
)

// row is a line of the table of targets.
type row struct {
	work, world    string
	ours, theirs   string
	result, target string
	met            bool
	// failed stands in for rows that could not be measured, so that the table does not look complete.
	failed bool
}

// table collects rows, from one goroutine at a time.
type table struct{ rows []row }

func (t *table) add(r row) { t.rows = append(t.rows, r) }

// print writes Markdown, with the rows of one piece of work together.
func (t *table) print(w io.Writer) {
	if len(t.rows) == 0 {
		return
	}
	printHeader(w, "Work", "Terrain", "mcsteward", "Beside", "Result", "Target", "")
	printed := map[string]bool{}
	for _, first := range t.rows {
		for _, r := range t.rows {
			if r.work == first.work && !printed[r.work] {
				printCells(w, r.work, r.world, r.ours, r.theirs, r.result, r.target, r.verdict())
			}
		}
		printed[first.work] = true
	}
}

func (r row) verdict() string {
	if r.failed {
		return "**failed**"
	}
	if r.met {
		return "met"
	}
	return "**missed**"
}

func printHeader(w io.Writer, names ...string) {
	printCells(w, names...)
	fmt.Fprintln(w, strings.Repeat("|---", len(names))+"|")
}

func printCells(w io.Writer, cells ...string) { fmt.Fprintln(w, "|", strings.Join(cells, " | "), "|") }

// quantity is a cost, of which less is better.
type quantity struct {
	value float64
	unit  string
}

func millis(d time.Duration) quantity { return quantity{d.Seconds() * 1000, "ms"} }
func mebibytes(bytes int64) quantity  { return quantity{float64(bytes) / (1 << 20), "MiB"} }

func (q quantity) String() string {
	if q.unit == "ms" && q.value >= 1000 {
		return figure(q.value/1000) + " s"
	}
	return figure(q.value) + " " + q.unit
}

// figure gives three significant digits or so, and no exponent.
func figure(value float64) string {
	decimals := 0
	for limit := 100.0; decimals < 2 && math.Abs(value) < limit; limit /= 10 {
		decimals++
	}
	return fmt.Sprintf("%.*f", decimals, value)
}

// ahead is a row whose target is to beat the other by a factor.
func ahead(work string, ours, theirs quantity, other string, factor float64) row {
	ratio := theirs.value / ours.value
	result := figure(ratio) + "x better"
	if ratio < 1 {
		result = figure(1/ratio) + "x worse"
	}
	return row{
		work: work, ours: ours.String(), theirs: fmt.Sprint(other, " ", theirs),
		result: result, target: fmt.Sprintf("%gx", factor), met: ratio >= factor,
	}
}

// within is a row whose target is to cost no more than a multiple of the other.
func within(work string, ours, theirs quantity, other string, multiple float64) row {
	ratio := ours.value / theirs.value
	return row{
		work: work, ours: ours.String(), theirs: fmt.Sprint(other, " ", theirs),
		result: figure(ratio) + "x of it", target: fmt.Sprintf("within %gx", multiple), met: ratio <= multiple,
	}
}

// under is a row with a fixed limit.
func under(work string, ours quantity, limit float64) row {
	return row{work: work, ours: ours.String(), target: fmt.Sprintf("under %g %s", limit, ours.unit), met: ours.value < limit}
}
