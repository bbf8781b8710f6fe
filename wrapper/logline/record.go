// Package logline reads one line of a Minecraft server's output, in the
// terminal or the file form of any flavour, and names the event it reports.
// Nothing here allocates: every string in a result is a part of the line.
package logline

import (
	"strings"
	"time"
)

// Record is one line, split at its header.
type Record struct {
	// HasHeader is false for the later lines of a record, such as a stack
	// trace, and for what the JVM prints itself. Only Message is set then.
	HasHeader bool
	// System tells that Message had the "System chat: " prefix, which 26.3
	// gives to command replies, joins and deaths.
	System bool
	Level  Level
	// Clock is the time since midnight, in the server's time zone.
	Clock time.Duration
	// Date is the date as written. Most flavours write none.
	Date string
	// Thread is empty in Paper's terminal form.
	Thread string
	// Logger is set by mod loaders and proxies.
	Logger  string
	Message string
}

const systemPrefix = "System chat: "

// maxField bounds the search for the end of a thread's or logger's name.
const maxField = 256

// longestDate allows for Forge, which writes the month in the host's language.
const longestDate = 24

// Parse splits a line that has no line end and no escape codes. A header is any
// run of fields that has a time and a level, such as:
//
//	[12:00:00] [Server thread/INFO]: message
//	[12:00:00] [Server thread/INFO] [logger]: message
//	[12:00:00] [Server thread/INFO] (logger) message
//	[12:00:00 INFO]: message
//	[12:00:00 INFO] [Server thread]: [logger] message
//	12:00:00 [INFO] message
//	2026-01-02T12:00:00.250Z [main] INFO  net.minecraft.Main - message
func Parse(line string) Record {
	var r Record
	rest, ok := r.readUsual(line)
	if !ok {
		r = Record{}
		if rest, ok = r.readFields(line); !ok {
			return Record{Message: line}
		}
	}
	if message, ended := strings.CutPrefix(rest, ": "); ended {
		rest = message
	} else {
		rest = r.readNames(rest)
	}
	r.HasHeader = true
	r.Message, r.System = strings.CutPrefix(rest, systemPrefix)
	return r
}

// Day returns the date in the header, if there is one and its month is written
// in digits or in English.
func (r Record) Day() (year int, month time.Month, day int, ok bool) {
	layout := "02Jan2006"
	if len(r.Date) == len(time.DateOnly) {
		layout = time.DateOnly
	} else if len(r.Date) != len(layout) {
		return 0, 0, 0, false
	}
	date, err := time.Parse(layout, r.Date)
	year, month, day = date.Date()
	return year, month, day, err == nil
}

// readUsual is readFields for the layouts of the game and of Paper, which nearly every line has, and is quicker.
func (r *Record) readUsual(line string) (rest string, ok bool) {
	if len(line) < len("[12:00:00 INFO]") || line[0] != '[' || !isDigit(line[1]) {
		return "", false
	}
	if rest = line[1:]; rest[2] != ':' {
		end := strings.IndexByte(rest[:min(len(rest), longestDate)], ' ')
		if end < 0 || strings.IndexByte(rest[:end], ':') >= 0 {
			return "", false
		}
		r.Date, rest = rest[:end], rest[end+1:]
	}
	if r.Clock, rest, ok = cutClock(rest); !ok {
		return "", false
	}
	paper := strings.HasPrefix(rest, " ")
	if rest, ok = strings.CutPrefix(rest, "] ["); paper {
		rest = rest[1:]
	} else if !ok {
		return "", false
	}
	end := strings.IndexByte(rest[:min(len(rest), maxField)], ']')
	if end < 0 {
		return "", false
	}
	slash := strings.LastIndexByte(rest[:end], '/')
	r.Level, r.Thread = levelNamed(rest[slash+1:end]), rest[:max(slash, 0)]
	return rest[end+1:], r.Level != NoLevel
}

func isDigit(c byte) bool { return c-'0' < 10 }

// twoDigits returns 100 unless s starts with two digits.
func twoDigits(s string) int {
	if !isDigit(s[0]) || !isDigit(s[1]) {
		return 100
	}
	return int(s[0]-'0')*10 + int(s[1]-'0')
}
