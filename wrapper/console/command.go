// Package console turns a game server's raw output into clean lines, shares
// them through a Feed, and pairs commands with their own replies.
package console

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

const (
	// MaxCommandBytes is the longest command that is sent.
	MaxCommandBytes = 16_000
	// DefaultTimeout bounds a command whose Options give no Timeout.
	DefaultTimeout = 30 * time.Second
	// MaxReplyBytes is the most text that one Reply keeps.
	MaxReplyBytes = 1 << 20
	// SyntaxMark ends the game's echo of a command that it could not parse.
	SyntaxMark = "<--[HERE]"
)

var (
	// ErrNotRunning means that a command was not sent, since no server was there to take it.
	ErrNotRunning = errors.New("the server is not running")
	// ErrProxy means that a Background command was not sent, since a proxy has no world and none of the game's commands.
	ErrProxy = errors.New("the server is a proxy, which has none of the game's commands")
	// ErrNoAnswer means that a command was sent, but the server did not get to it in time.
	ErrNoAnswer = errors.New("the server did not answer in time; it may be frozen, and may still run the command")
)

// Runner runs console commands, through a pty or through RCON. It is safe for
// concurrent use, and applies no policy beyond CheckCommand.
type Runner interface {
	Run(ctx context.Context, command string, options Options) (Reply, error)
}

// Options tune one command.
type Options struct {
	// By names whom the command is sent for, such as a profile. The owner's
	// console shows it with the command, unless that is a Background one.
	By string
	// WaitFor keeps the reply open until a line matches and the lines after it have
	// ended. What players say never matches. Running out of time is not an
	// error; see Reply.Matched.
	WaitFor *regexp.Regexp
	// Mask, if set, hides secrets in a line before WaitFor sees it, so that no
	// pattern can guess them. The reply itself is not masked.
	Mask func(string) string
	// Timeout bounds the whole call; zero means DefaultTimeout.
	Timeout time.Duration
	// Background marks a vanilla command that we send for ourselves, such as a
	// poll: its reply stays off the terminal, and no late reply is awaited.
	Background bool
}

// Reply is what the server printed in answer to one command.
type Reply struct {
	// Lines are the messages, without log headers.
	Lines []string
	// Matched reports whether a line matched Options.WaitFor.
	Matched bool
	// Late reports that some lines were matched to the command by time alone, as
	// when a plugin answers after its command has returned. They may be unrelated.
	Late bool
	// Unanswered reports that a command which may well have an answer printed
	// none in time. It is not a success: a plugin may still be at work.
	Unanswered bool
	// Unfinished reports that the last line promises more, as "please wait" does, which did not come in time.
	Unfinished bool
	// Rejected reports that the server did not understand the command, and so did not run it.
	Rejected bool
	// Doubtful reports that Lines may hold what other threads printed meanwhile,
	// since neither the console nor the log file told the threads apart.
	Doubtful bool
	// LeftOut counts the lines that other threads printed meanwhile. They are not in Lines.
	LeftOut int
	// Truncated reports that lines past MaxReplyBytes were left out.
	Truncated bool
	// Note is what a Runner that changed the command has to say about the reply.
	Note string
}

// Text returns the lines as one string.
func (r Reply) Text() string { return strings.Join(r.Lines, "\n") }

// CheckCommand refuses text that a console would not take as exactly one line.
func CheckCommand(command string) error {
	switch {
	case strings.TrimSpace(command) == "":
		return errors.New("the command is empty")
	case len(command) > MaxCommandBytes:
		return fmt.Errorf("the command is %d bytes long; the limit is %d", len(command), MaxCommandBytes)
	case !utf8.ValidString(command):
		return errors.New("the command is not valid UTF-8")
	}
	for _, r := range command {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) {
			return fmt.Errorf("the command holds the control character %U", r)
		}
	}
	return nil
}
