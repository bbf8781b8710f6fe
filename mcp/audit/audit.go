// Package audit writes one JSON line for each call and refusal, with no secrets.
package audit

import (
	"context"
	"encoding/json"
	"log/slog"
	"net/netip"
	"sync/atomic"
	"time"

	"gopkg.in/natefinch/lumberjack.v2"
)

// The log is rotated at rotateMiB, and keptFiles earlier parts stay beside it.
const (
	rotateMiB = 20
	keptFiles = 10
)

// Via says how a tool was reached.
type Via string

// The ways to a tool.
const (
	ViaCall     Via = "call"
	ViaResource Via = "resource"
	ViaScript   Via = "script"
	ViaConsole  Via = "console"
)

// Outcome says how a request ended.
type Outcome string

// The outcomes.
const (
	OK      Outcome = "ok"
	Failed  Outcome = "error"
	Refused Outcome = "refused"
)

// Call is one use of a tool.
type Call struct {
	Profile string
	Via     Via
	Tool    string
	Args    json.RawMessage
	// Foreign marks a tool of another server, whose arguments may mean anything.
	Foreign bool
	Outcome Outcome
	Err     error
	Took    time.Duration
}

// Log is safe for concurrent use. A nil *Log records nothing.
type Log struct {
	file    *lumberjack.Logger
	lines   slog.Handler
	failing atomic.Bool
}

// Open returns a log that appends to path, which it creates for its owner alone at the first entry.
func Open(path string) *Log {
	file := &lumberjack.Logger{Filename: path, MaxSize: rotateMiB, MaxBackups: keptFiles}
	return &Log{file: file, lines: slog.NewJSONHandler(file, &slog.HandlerOptions{
		ReplaceAttr: func(_ []string, attr slog.Attr) slog.Attr {
			switch attr.Key {
			case slog.LevelKey:
				return slog.Attr{}
			case slog.MessageKey:
				attr.Key = "event"
			}
			return attr
		},
	})}
}

// Close closes the file.
func (l *Log) Close() error { return l.file.Close() }

// Call records a use of a tool. Only a refusal's reason is kept: other errors may quote a file.
func (l *Log) Call(call Call) {
	if l == nil {
		return
	}
	attrs := []slog.Attr{
		slog.String("profile", call.Profile), slog.String("tool", call.Tool),
		slog.Any("args", summarize(call.Args, call.Foreign)),
		slog.String("result", string(call.Outcome)), slog.Float64("ms", float64(call.Took.Microseconds())/1000),
	}
	if call.Outcome == Refused {
		attrs = append(attrs, slog.String("reason", scrub(call.Err.Error())))
	}
	l.write(string(call.Via), attrs...)
}

// FailedLogin records a request that had no valid token.
func (l *Log) FailedLogin(sender netip.Addr) {
	l.write("login", slog.String("from", sender.Unmap().String()), slog.String("result", string(Refused)))
}

// Grant records that an OAuth client was given a profile's rights.
func (l *Log) Grant(profile, client, redirectHost string) {
	l.write("grant", slog.String("profile", profile), slog.String("client", scrub(client)),
		slog.String("redirectHost", redirectHost), slog.String("result", string(OK)))
}

// write never fails a call: on a full disk the owner needs the tools most.
func (l *Log) write(event string, attrs ...slog.Attr) {
	if l == nil {
		return
	}
	record := slog.NewRecord(time.Now(), slog.LevelInfo, event, 0)
	record.AddAttrs(attrs...)
	err := l.lines.Handle(context.Background(), record)
	if wasFailing := l.failing.Swap(err != nil); err != nil && !wasFailing {
		slog.Error("cannot write the audit log; calls go unrecorded until it works again", "error", err)
	}
}
