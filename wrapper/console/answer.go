package console

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	// lateWindow is how long a command that printed nothing may take to begin its
	// answer, and how long a late answer may go on.
	lateWindow = 3 * time.Second
	// promisedWindow replaces lateWindow for a command that said "please wait".
	// Its wait lasts at least promisedMinimum, so that a stray line does not end it.
	promisedWindow  = 10 * time.Second
	promisedMinimum = 1500 * time.Millisecond
	// lateGap is the silence that ends a late answer. unmarkedGap replaces it on
	// a console without markers, where every answer is late and commands take turns.
	lateGap     = 500 * time.Millisecond
	unmarkedGap = 150 * time.Millisecond
	// slowCommand is two ticks. During a command that takes longer, other threads may well print.
	slowCommand = 100 * time.Millisecond
)

var errExited = errors.New("the server exited before it ran the command")

// promise matches a line with which a plugin says that its answer is still to come.
// The dots at the end serve for most languages.
var promise = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(\.\.\.|…)\W*$|please wait|(one|a) moment|(may|might|can|could) take|` +
		`^(\W*[\w ]+[]»>:|-] )?\W*(checking|searching|fetching|loading|looking up|generating|calculating|querying|processing)\b`)
})

// Answer collects the reply to one command. Its Output's lock guards it.
type Answer struct {
	output  *Output
	command string
	options Options
	// silent tells that the command prints nothing when it works.
	silent bool
	// vanilla tells that whatever the command prints, it prints before it returns.
	vanilla bool
	// printsData tells that the reply may hold the pages of a book, whose line
	// breaks the game prints as they are up to 1.21.4.
	printsData bool
	// opener and closer are the nonces of the markers around the command.
	opener, closer string
	// abandonedBefore is Output.abandoned as it was when the command was sent.
	abandonedBefore int
	// running tells that the server has reached the command, and returned that it has finished it.
	running, returned bool
	began, returnedAt time.Time
	// threadless tells that the console does not say which thread printed a line.
	threadless bool
	log        logMark
	gap        time.Duration

	own        lineList // printed by the command
	concurrent lineList // printed meanwhile, by other threads
	late       lineList // printed since
	heardAt    time.Time
	matchedAt  time.Time
	doubtful   bool
	changed    chan struct{}
}

// lineList holds up to MaxReplyBytes of messages.
type lineList struct {
	lines []string
	bytes int
	// matched tells that one matched Options.WaitFor.
	matched bool
}

func (l *lineList) truncated() bool { return l.bytes > MaxReplyBytes }

// Complete gives the lines that the command itself printed, for a console that knows them.
func (a *Answer) Complete(lines []string) {
	a.output.mu.Lock()
	defer a.output.mu.Unlock()
	for _, line := range lines {
		a.keep(&a.own, line)
	}
	a.finish()
}

// Abandon stops collecting. Wait does so too.
func (a *Answer) Abandon() { a.output.forget(a) }

func (a *Answer) awaitsMarker() bool { return a.closer != "" && !a.returned }

// finish notes that the command has returned.
func (a *Answer) finish() {
	a.running, a.returned, a.returnedAt = true, true, time.Now()
	a.signal()
}

func (a *Answer) keep(list *lineList, message string) {
	if !list.matched && a.matches(message) {
		if list.matched = true; a.matchedAt.IsZero() {
			a.matchedAt = time.Now()
		}
	}
	if list.bytes += len(message) + 1; !list.truncated() {
		list.lines = append(list.lines, strings.Clone(message))
	}
}

func (a *Answer) matches(message string) bool {
	if a.options.WaitFor == nil {
		return false
	}
	if a.options.Mask != nil {
		message = a.options.Mask(message)
	}
	return a.options.WaitFor.MatchString(message)
}

func (a *Answer) matched() bool { return a.own.matched || a.concurrent.matched || a.late.matched }

// offerUnmarked offers a line that no marker ties to the command. One that is known
// to be about something else counts only if it is the line awaited.
func (a *Answer) offerUnmarked(message string, unrelated bool) {
	if !a.running || unrelated && (a.matched() || !a.matches(message)) {
		return
	}
	if a.returned {
		a.keep(&a.late, message)
	} else {
		a.keep(&a.concurrent, message)
	}
	a.heardAt = time.Now()
	a.signal()
}

func (a *Answer) signal() {
	select {
	case a.changed <- struct{}{}:
	default:
	}
}

// promises reports whether the last of lines says that more will follow.
func (a *Answer) promises(lines []string) bool {
	const longestPromise = 300
	if a.vanilla || len(lines) == 0 {
		return false
	}
	last := lines[len(lines)-1]
	if len(last) >= longestPromise || isRejection(last, a.command) {
		return false
	}
	// The command's own words promise nothing when they come back, as from "broadcast Restarting soon...".
	words := strings.Fields(a.command)
	for first := 1; first < min(len(words), 4); first++ { // A subcommand and a name may come before the text.
		if text := strings.Join(words[first:], " "); strings.Contains(last, text) && promise().MatchString(text) {
			last = strings.Replace(last, text, "", 1)
			break
		}
	}
	return promise().MatchString(last)
}

// whole reports whether the command's own lines are all of its reply.
func (a *Answer) whole() bool {
	if a.options.WaitFor != nil && !a.own.matched {
		return a.rejects(a.own.lines)
	}
	return (len(a.own.lines) > 0 || a.silent) && !a.promises(a.own.lines)
}

func (a *Answer) rejects(lines []string) bool {
	return len(lines) > 0 && isRejection(lines[len(lines)-1], a.command)
}

// end returns when the reply of a command that has returned is over, unless
// more is printed first. It reports false while a line that must come has not.
func (a *Answer) end() (time.Time, bool) {
	from := a.returnedAt
	switch {
	case a.whole(), a.matched() && a.options.Background:
		return from, true
	case a.options.WaitFor != nil && !a.matched():
		return time.Time{}, false
	case a.matchedAt.After(from):
		from = a.matchedAt // The line awaited may head a table.
	}
	promised := a.promises(a.own.lines)
	switch {
	case a.promises(a.late.lines), promised && a.heardAt.IsZero():
		return from.Add(promisedWindow), true
	case a.heardAt.IsZero():
		return from.Add(lateWindow), true
	}
	quiet, limit := later(a.heardAt, from).Add(a.gap), from.Add(lateWindow+a.gap)
	if promised && a.options.WaitFor == nil {
		quiet, limit = later(quiet, from.Add(promisedMinimum)), from.Add(promisedWindow+a.gap)
	}
	if promised && len(a.late.lines) == 0 && a.options.WaitFor == nil {
		quiet = from.Add(lateWindow) // What other threads printed so far may have been the answer, or not.
	}
	if quiet.After(limit) {
		return limit, true
	}
	return quiet, true
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// Wait returns the reply as soon as it is whole. When ctx's deadline passes
// after the command has run, it returns what there is.
func (a *Answer) Wait(ctx context.Context) (Reply, error) {
	defer a.Abandon()
	for checked := false; ; {
		a.output.mu.Lock()
		returned := a.returned
		a.output.mu.Unlock()
		var over <-chan time.Time
		if returned {
			if !checked {
				checked = true
				a.dropOtherThreads()
			}
			a.output.mu.Lock()
			end, known := a.end()
			a.output.mu.Unlock()
			if known && time.Until(end) <= 0 {
				return a.result(nil)
			} else if known {
				over = time.After(time.Until(end))
			}
		}
		select {
		case <-a.changed:
		case <-over:
		case <-a.output.closed:
			return a.result(errExited)
		case <-ctx.Done():
			if errors.Is(ctx.Err(), context.Canceled) {
				return Reply{}, ctx.Err()
			}
			return a.result(ErrNoAnswer)
		}
	}
}

// dropOtherThreads asks the log file which of the lines between the markers the
// command printed. It runs once the command has returned, so own no longer changes.
func (a *Answer) dropOtherThreads() {
	if !a.threadless || len(a.own.lines) == 0 || a.own.truncated() {
		return
	}
	logged, ok := linesBetween(a.log.read(), a.opener, a.closer)
	own, others := splitByThread(a.own.lines, logged)
	a.output.mu.Lock()
	defer a.output.mu.Unlock()
	a.doubtful = !ok && len(own) > 1 && a.returnedAt.Sub(a.began) > slowCommand
	if len(others) == 0 {
		return
	}
	a.own, a.heardAt = lineList{}, later(a.heardAt, a.returnedAt)
	for _, message := range own {
		a.keep(&a.own, message)
	}
	for _, message := range others {
		a.keep(&a.concurrent, message)
	}
}

// result builds the reply, with ifUnfinished as the error unless the command ran.
func (a *Answer) result(ifUnfinished error) (Reply, error) {
	a.Abandon() // From here on nothing else touches a.
	reply := Reply{Lines: a.own.lines, Matched: a.own.matched, Truncated: a.own.truncated(), Doubtful: a.doubtful}
	if a.whole() {
		reply.LeftOut = len(a.concurrent.lines)
	} else {
		room := MaxReplyBytes - a.own.bytes
		for _, line := range slices.Concat(a.concurrent.lines, a.late.lines) {
			if room -= len(line) + 1; room >= 0 {
				reply.Lines, reply.Late = append(reply.Lines, line), true
			}
		}
		reply.Matched, reply.Truncated = a.matched(), room < 0 || a.concurrent.truncated() || a.late.truncated()
	}
	reply.Unanswered = len(reply.Lines) == 0 && !a.silent
	reply.Unfinished = a.promises(reply.Lines)
	// Without markers, the complaint is among the late lines.
	reply.Rejected = a.rejects(a.own.lines) || a.opener == "" && len(a.own.lines) == 0 &&
		slices.ContainsFunc(reply.Lines, func(line string) bool { return isRejection(line, a.command) })
	// A command that ends the server leaves no time for its closing marker.
	if a.returned || errors.Is(ifUnfinished, errExited) && len(a.own.lines) > 0 {
		return reply, nil
	}
	return reply, ifUnfinished
}
