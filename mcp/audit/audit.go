// Package audit writes one JSON line for each call and refusal, with no secrets.
package audit

import (
	"context"
	"encoding/json"
	"log/slog"
	"net/netip"
	"path/filepath"
	"sync/atomic"
	"time"
)

// Via says how a tool was reached.
type Via string

// The ways to a tool.
const (
	ViaCall     Via = "call"
	ViaResource Via = "resource"
	ViaScript   Via = "script"
	ViaConsole  Via = "console"
	ViaSchedule Via = "schedule"
	// ViaPage is the owner's page.
	ViaPage Via = "page"
	// ViaApproval is a call that runs because the owner has approved it.
	ViaApproval Via = "approved call"
)

// Outcome says how a request ended.
type Outcome string

// The outcomes.
const (
	OK      Outcome = "ok"
	Failed  Outcome = "error"
	Refused Outcome = "refused"
	// Waiting has been put to the owner.
	Waiting Outcome = "waiting"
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
	// Request is the id of the request for approval that the call made or carries out, or 0.
	Request int
	// Change is a masked diff of what the call changed, if it gave one.
	Change string
}

// Log is safe for concurrent use. A nil *Log records nothing.
type Log struct {
	file    *logFile
	lines   slog.Handler
	failing atomic.Bool
	written atomic.Int64
}

// Open returns a log that appends to FileName in dir, which it creates for its owner alone at the first entry.
func Open(dir string) *Log {
	file := newLogFile(filepath.Join(dir, FileName))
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

// Written counts the entries since Open.
func (l *Log) Written() int64 { return l.written.Load() }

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
	if call.Request != 0 {
		attrs = append(attrs, slog.Int("request", call.Request))
	}
	if call.Change != "" {
		attrs = append(attrs, slog.String("change", shortenDiff(call.Change)))
	}
	l.write(string(call.Via), attrs...)
}

// Approval records how a request for approval ended.
func (l *Log) Approval(profile, tool string, request int, verdict Outcome) {
	l.write("approval", slog.String("profile", profile), slog.String("tool", tool), slog.Int("request", request), slog.String("result", string(verdict)))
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
	l.written.Add(1)
	if wasFailing := l.failing.Swap(err != nil); err != nil && !wasFailing {
		slog.Error("cannot write the audit log; entries wait in memory until it works again", "error", err)
	}
}
