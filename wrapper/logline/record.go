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
	// Logger is set by mod loaders only.
	Logger  string
	Message string
}

const systemPrefix = "System chat: "

// maxField bounds the search for the end of a thread's or logger's name.
const maxField = 256

// Parse splits a line that has no line end and no escape codes. The forms are:
//
//	[12:00:00] [Server thread/INFO]: message
//	[12:00:00] [Server thread/INFO] [logger]: message
//	[12:00:00] [Server thread/INFO] (logger) message
//	[12:00:00 INFO]: message
//	[12:00:00] [INFO] message
//
// The time may follow a date and carry milliseconds.
func Parse(line string) Record {
	var r Record
	rest, ok := r.readTime(line)
	if ok {
		rest, ok = r.readSource(rest)
	}
	if !ok {
		return Record{Message: line}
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

// readTime takes the opening bracket, the date and the time.
func (r *Record) readTime(line string) (rest string, ok bool) {
	if len(line) < len("[12:00:00 INFO]") || line[0] != '[' || !isDigit(line[1]) {
		return "", false
	}
	rest = line[1:]
	if rest[2] != ':' {
		const longestDate = 24 // Forge writes the month in the host's language.
		end := strings.IndexByte(rest[:min(len(rest), longestDate)], ' ')
		if end < 0 {
			return "", false
		}
		r.Date, rest = rest[:end], rest[end+1:]
	}
	if len(rest) < len("12:00:00]") || rest[2] != ':' || rest[5] != ':' {
		return "", false
	}
	hour, minute, second := twoDigits(rest), twoDigits(rest[3:]), twoDigits(rest[6:])
	if hour > 23 || minute > 59 || second > 60 {
		return "", false
	}
	r.Clock = time.Duration((hour*60+minute)*60+second) * time.Second
	rest = rest[8:]
	if len(rest) > 4 && rest[0] == '.' && twoDigits(rest[1:]) < 100 && isDigit(rest[3]) {
		r.Clock += time.Duration(twoDigits(rest[1:])*10+int(rest[3]-'0')) * time.Millisecond
		rest = rest[4:]
	}
	return rest, true
}

// readSource takes the thread, the level and the logger.
func (r *Record) readSource(rest string) (message string, ok bool) {
	if strings.HasPrefix(rest, "] [") {
		rest = rest[3:]
	} else if rest[0] == ' ' {
		rest = rest[1:]
	} else {
		return "", false
	}
	// A thread's name may hold slashes and brackets, so try each bracket in turn.
	field := rest[:min(len(rest), maxField)]
	for end := 0; ; end++ {
		next := strings.IndexByte(field[end:], ']')
		if next < 0 {
			return "", false
		}
		end += next
		slash := strings.LastIndexByte(field[:end], '/')
		if r.Level = levelNamed(field[slash+1 : end]); r.Level != NoLevel {
			r.Thread = field[:max(slash, 0)]
			return r.readLogger(rest[end+1:]), true
		}
	}
}

func (r *Record) readLogger(rest string) (message string) {
	closer := byte(0)
	if strings.HasPrefix(rest, " [") {
		closer = ']'
	} else if strings.HasPrefix(rest, " (") {
		closer = ')'
	}
	// Without a thread, "[name] text" is a message, unless a colon follows.
	if end := strings.IndexByte(rest[:min(len(rest), maxField)], closer); closer != 0 && end > 0 {
		if r.Thread != "" || strings.HasPrefix(rest[end+1:], ":") {
			r.Logger, rest = strings.TrimSuffix(rest[2:end], "/"), rest[end+1:]
		}
	}
	return strings.TrimPrefix(strings.TrimPrefix(rest, ":"), " ")
}

func isDigit(c byte) bool { return c-'0' < 10 }

// twoDigits returns 100 unless s starts with two digits.
func twoDigits(s string) int {
	if !isDigit(s[0]) || !isDigit(s[1]) {
		return 100
	}
	return int(s[0]-'0')*10 + int(s[1]-'0')
}
