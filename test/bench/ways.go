package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// pageOnly are the tools that no MCP client can reach.
var pageOnly = []string{"bot_paths", "map_layers", "map_tile", "map_players"}

var (
	requestPattern    = regexp.MustCompile(`mcsteward approve (\d+)`)
	unfinishedPattern = regexp.MustCompile(`job_status job=(\d+) wait=45 waits`)
	scriptTimePattern = regexp.MustCompile(`took=([\d.]+)`)
)

// timeEachWay times a case on each way in that offers its tool.
func (w *workshop) timeEachWay(c toolCase) (times toolTimes) {
	defer func() { times.wrong, w.wrong = w.wrong, nil }()
	if w.pageOffers(c.tool) {
		calls := 0
		times.page, times.cpu = w.timeCalls(c, func() {
			calls++
			w.callFromPage(c, calls)
		})
	}
	if slices.Contains(pageOnly, c.tool) {
		w.t.require(times.page != nil, "the page does not offer %s", c.tool)
		return times
	}
	times.https, times.cpu = w.timeCalls(c, func() { w.complete(w.https, c.tool, c.args, c.want) })
	times.stdio, _ = w.timeCalls(c, func() { w.complete(w.stdio, c.tool, c.args, c.want) })
	if strings.Contains(w.reference, "\n"+c.tool+"(") {
		times.script = w.timeInScript(c)
	}
	return times
}

// timeCalls returns the median time of a call, and the mean CPU time that mcsteward spends on one.
func (w *workshop) timeCalls(c toolCase, call func()) (took *time.Duration, cpu time.Duration) {
	least, budget := 3, quickBudget
	if c.prepare != nil {
		c.prepare()
		least, budget = 1, 0
	}
	before := w.cpuTime()
	all := repeat(least, budget, call)
	return new(all.median()), (w.cpuTime() - before) / time.Duration(len(all))
}

// complete calls a tool, has the owner approve it at once if it asks, and waits for its job.
func (w *workshop) complete(way *client, tool string, arguments args, want string) {
	text, ok := way.try(tool, arguments)
	if request := requestPattern.FindStringSubmatch(text); request != nil && !ok {
		answer := w.postToPage("approvals/"+request[1]+"/approve", []byte("{}"))
		w.expect(answer.Error == "", "%s: %s", tool, answer.Error)
		text, ok = way.try("job_status", args{"job": request[1], "wait": 45})
	}
	for job := unfinishedPattern.FindStringSubmatch(text); job != nil && ok; job = unfinishedPattern.FindStringSubmatch(text) {
		text, ok = way.try("job_status", args{"job": job[1], "wait": 45})
	}
	w.expect(ok && strings.Contains(text, want), "%s %.200s at %dx: want %q, got %.900q", tool, fmt.Sprint(arguments), w.scale, want, text)
}

// expect notes a case's first wrong answer. The run fails at its end, so that the other cases are still timed.
func (w *workshop) expect(holds bool, format string, values ...any) {
	if !holds && w.wrong == nil {
		w.wrong = fmt.Errorf(format, values...)
	}
}

// timeInScript goes by the script's own clock, so the engine's start is left to the row of run_code.
func (w *workshop) timeInScript(c toolCase) *time.Duration {
	budget := quickBudget
	if c.prepare != nil {
		c.prepare()
		budget = 0
	}
	code := fmt.Sprintf(`const began = Date.now(); let calls = 0
		do { %s(%s); calls++ } while (Date.now() - began < %d);
		"took=" + (Date.now() - began) / calls`, c.tool, w.encode(c.args), budget.Milliseconds())
	text, ok := w.https.try("run_code", args{"code": code})
	match := scriptTimePattern.FindStringSubmatch(text)
	if w.expect(ok && match != nil, "%s in a script at %dx: %.900s", c.tool, w.scale, text); match == nil {
		return nil
	}
	took, err := strconv.ParseFloat(match[1], 64)
	w.t.check(err)
	return new(time.Duration(took * float64(time.Millisecond)))
}

func (w *workshop) encode(arguments args) []byte {
	if arguments == nil {
		arguments = args{}
	}
	encoded, err := json.Marshal(arguments)
	w.t.check(err)
	return encoded
}

// pageAnswer is what the page's API returns. A picture comes as Image.
type pageAnswer struct {
	Error, Text, Secret string
	Data                json.RawMessage
	Image               []byte
	Job                 int
}

// signInToPage spends a link as a browser would, on the HTTPS port.
func (w *workshop) signInToPage() {
	_, key, _ := strings.Cut(w.t.shell(w.dir, strconv.Quote(w.t.binary)+" web"), "#key=")
	w.t.require(key != "", "mcsteward web printed no link")
	answer := w.postToPage("sign-in", w.encode(args{"key": strings.Fields(key)[0]}))
	w.t.require(answer.Secret != "", "the page did not sign us in: %s", answer.Error)
	w.pageSecret = answer.Secret
}

func (w *workshop) postToPage(path string, body []byte) (answer pageAnswer) {
	reply, err := w.send(http.MethodPost, "/web/api/"+path, http.Header{"Origin": {w.origin}, "Mcsteward-Session": {w.pageSecret}}, body)
	w.t.check(err)
	defer reply.Body.Close()
	content, err := io.ReadAll(reply.Body)
	w.t.require(err == nil && reply.StatusCode == http.StatusOK, "the page's %s: %s %.200s (%v)", path, reply.Status, content, err)
	if reply.Header.Get("Content-Type") == "image/png" {
		return pageAnswer{Image: content}
	}
	w.t.check(json.Unmarshal(content, &answer))
	return answer
}

// pageOffers asks with arguments that no tool takes, so that none runs.
func (w *workshop) pageOffers(tool string) bool {
	refusal := w.postToPage("call/"+tool, []byte("[1]")).Error
	w.t.require(refusal != "", "%s took a list as its arguments", tool)
	return !strings.Contains(refusal, "does not use the tool")
}

// callFromPage pads each request differently, since equal ones may share one answer.
// Only an answer in words is checked for what the case wants; values are shaped for the page.
func (w *workshop) callFromPage(c toolCase, padding int) {
	answer := w.postToPage("call/"+c.tool, append(w.encode(c.args), strings.Repeat(" ", padding)...))
	for answer.Job != 0 {
		answer = w.postToPage("call/job_status", w.encode(args{"job": answer.Job, "wait": 45}))
	}
	hasValue := len(answer.Data) > 0 || answer.Text == "" && len(answer.Image) > 0
	if slices.Contains(pageOnly, c.tool) {
		hasValue = strings.Contains(string(answer.Data), c.want)
	}
	w.expect(answer.Error == "" && (hasValue || answer.Text != "" && strings.Contains(answer.Text, c.want)),
		"%s from the page at %dx: want %q, got %.600q", c.tool, w.scale, c.want, answer.Error+answer.Text+string(answer.Data))
}
