package console

import (
	"context"
	"errors"
	"strings"
	"time"
)

const (
	// lateWindow is how long a command that printed nothing may take to begin its answer.
	lateWindow = 3 * time.Second
	// lateGap is the silence that ends an answer which has no marker to end it.
	lateGap = 150 * time.Millisecond
)

var errExited = errors.New("the server exited before it ran the command")

// Answer collects the reply to one command. Its Output's lock guards it.
type Answer struct {
	output  *Output
	options Options
	// silent tells that the command prints nothing when it works.
	silent bool
	// printsData tells that the reply may hold the pages of a book, whose line
	// breaks the game prints as they are up to 1.21.4.
	printsData bool
	// opener and closer are the nonces of the markers around the command, until each is seen.
	opener, closer string
	// returned tells that the server has finished running the command.
	returned bool

	own       []string // printed by the command
	overheard []string // printed meanwhile, or since
	bytes     int
	matched   bool
	truncated bool
	changed   chan struct{}
}

func isSilent(command string) bool {
	name, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimLeft(command, "/ "), bukkitNamespace), " ")
	return name == "tellraw" || name == "execute"
}

func printsData(command string) bool {
	return strings.Contains(strings.Join(strings.Fields(strings.ToLower(command)), " "), "data get ")
}

// Complete gives the lines that the command itself printed, for a console that knows them.
func (a *Answer) Complete(lines []string) {
	a.output.mu.Lock()
	defer a.output.mu.Unlock()
	for _, line := range lines {
		a.keep(&a.own, line)
	}
	a.returned = true
}

// Abandon stops collecting. Wait does so too.
func (a *Answer) Abandon() { a.output.forget(a) }

func (a *Answer) keep(list *[]string, message string) {
	a.matched = a.matched || a.matches(message)
	if a.bytes += len(message) + 1; a.bytes > MaxReplyBytes {
		a.truncated = true
	} else {
		*list = append(*list, strings.Clone(message))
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

// overhear offers a line that no marker ties to the command. One that is known
// to be about something else counts only if it is the line awaited.
func (a *Answer) overhear(message string, unrelated bool) {
	if a.opener != "" || a.satisfied() || unrelated && !a.matches(message) {
		return
	}
	a.keep(&a.overheard, message)
	a.signal()
}

// satisfied reports whether nothing more is awaited once the command has returned.
func (a *Answer) satisfied() bool {
	if a.options.WaitFor != nil {
		return a.matched
	}
	return len(a.own) > 0 || a.silent
}

func (a *Answer) signal() {
	select {
	case a.changed <- struct{}{}:
	default:
	}
}

// Wait returns the reply as soon as it is whole. When ctx's deadline passes
// after the command has run, it returns what there is.
func (a *Answer) Wait(ctx context.Context) (Reply, error) {
	defer a.Abandon()
	var silence <-chan time.Time
	var giveUp time.Time
	for {
		a.output.mu.Lock()
		returned, done, heard := a.returned, a.returned && a.satisfied(), len(a.overheard) > 0
		a.output.mu.Unlock()
		if done {
			return a.result(nil)
		}
		if returned && a.options.WaitFor == nil {
			if giveUp.IsZero() {
				giveUp = time.Now().Add(lateWindow)
			}
			pause := time.Until(giveUp)
			if heard {
				pause = min(pause+lateGap, lateGap)
			}
			if pause <= 0 {
				return a.result(nil)
			}
			silence = time.After(pause)
		}
		select {
		case <-a.changed:
		case <-silence:
			return a.result(nil)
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

// result builds the reply, with ifUnfinished as the error unless the command ran.
func (a *Answer) result(ifUnfinished error) (Reply, error) {
	a.Abandon() // From here on nothing else touches a.
	reply := Reply{Lines: a.own, Matched: a.matched, Truncated: a.truncated}
	if a.options.WaitFor != nil || !a.satisfied() {
		reply.Lines = append(reply.Lines, a.overheard...)
		reply.Late = len(a.overheard) > 0
	}
	reply.Unanswered = len(reply.Lines) == 0 && !a.silent
	// A command that ends the server leaves no time for its closing marker.
	if a.returned || errors.Is(ifUnfinished, errExited) && len(a.own) > 0 {
		return reply, nil
	}
	return reply, ifUnfinished
}
