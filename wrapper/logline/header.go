package logline

import (
	"strings"
	"time"
)

// maxFields bounds how many fields may come before both the time and the level are known.
const maxFields = 7

// readFields takes a header of any layout, up to whichever of the time and the
// level comes last. A field is a word, or text in brackets.
func (r *Record) readFields(line string) (rest string, ok bool) {
	if line == "" || !isDigit(line[0]) && strings.IndexByte("[(IWEFDTS", line[0]) < 0 {
		return "", false
	}
	h := headerReader{Record: r}
	rest = line
	nameStart := -1 // where a thread's name without brackets began
	for range maxFields {
		rest = strings.TrimLeft(rest, " |-:")
		start := len(line) - len(rest)
		if field, after, ok := cutBracketed(rest); ok {
			h.readBracketed(field)
			rest, nameStart = after, -1
		} else if word := firstWord(rest); h.readWord(word) {
			rest, nameStart = rest[len(word):], -1
			if h.timed && r.Level != NoLevel && strings.HasPrefix(rest, " ") {
				rest = rest[len(rest)-len(strings.TrimLeft(rest, " "))-1:] // Levels are padded to one width.
			}
		} else if h.timed && word != "" && (r.Thread == "" || nameStart >= 0 && word == "thread") {
			if nameStart < 0 {
				nameStart = start
			}
			r.Thread, rest = line[nameStart:start+len(word)], rest[len(word):]
		} else {
			return "", false
		}
		if h.timed && r.Level != NoLevel {
			return rest, true
		}
		if !h.timed && r.Level == NoLevel && r.Date == "" && !isThreadName(r.Thread) {
			return "", false
		}
	}
	return "", false
}

// headerReader fills a record from the fields of a header.
type headerReader struct {
	*Record
	timed bool
}

// readBracketed takes the times and levels at either end of a field. What is left names the thread or the logger.
func (h *headerReader) readBracketed(field string) {
	for field = strings.Trim(field, " "); field != ""; {
		first := field
		if end := strings.IndexAny(field, " |"); end >= 0 {
			first = field[:end]
		}
		if slash := strings.IndexByte(first, '/'); slash > 0 && !isDigit(first[0]) {
			first = first[:slash]
		}
		last := field[strings.LastIndexAny(field, " /|")+1:]
		switch {
		case h.readWord(first):
			field = field[len(first):]
		case h.readWord(last):
			field = field[:len(field)-len(last)]
		case h.Thread == "":
			h.Thread = field
			return
		default:
			h.Logger = field
			return
		}
		field = strings.Trim(field, " /|")
	}
}

// readWord takes a date, a time, the half of the day or a level, and reports whether word is one.
func (h *headerReader) readWord(word string) bool {
	if word == "" {
		return false
	}
	if h.timed && (word == "AM" || word == "PM") {
		if h.Clock %= 12 * time.Hour; word == "PM" {
			h.Clock += 12 * time.Hour
		}
		return true
	}
	if !isDigit(word[0]) {
		if h.Level != NoLevel {
			return false
		}
		h.Level = levelInAnyCase(word)
		return h.Level != NoLevel
	}
	if h.timed {
		return false
	}
	colon := strings.IndexByte(word, ':')
	if colon < 0 {
		if len(word) < len("1/2") || len(word) > longestDate || h.Date != "" || !strings.ContainsAny(word, "-/.") && len(word) < len("20240102") {
			return false
		}
		h.Date = strings.TrimSuffix(word, ",")
		return true
	}
	date := ""
	if mark := strings.LastIndexAny(word[:colon], "T_"); mark > 0 {
		date, word = word[:mark], word[mark+1:]
	}
	clock, rest, ok := cutClock(word)
	if !ok || strings.Trim(rest, "Z+-:0123456789") != "" { // Only a time zone may follow.
		return false
	}
	if h.Clock, h.timed = clock, true; date != "" {
		h.Date = date
	}
	return true
}

// cutClock takes "9:05", "09:05:30" or "09:05:30.250" from the start of text.
func cutClock(text string) (clock time.Duration, rest string, ok bool) {
	hour := 0
	switch {
	case len(text) >= len("9:05") && isDigit(text[0]) && text[1] == ':':
		hour, rest = int(text[0]-'0'), text[2:]
	case len(text) >= len("09:05") && text[2] == ':':
		hour, rest = twoDigits(text), text[3:]
	default:
		return 0, "", false
	}
	minute, second := twoDigits(rest), 0
	if rest = rest[2:]; len(rest) >= len(":30") && rest[0] == ':' {
		second, rest = twoDigits(rest[1:]), rest[3:]
	}
	clock = time.Duration((hour*60+minute)*60+second) * time.Second
	if len(rest) > 1 && (rest[0] == '.' || rest[0] == ',' || rest[0] == ':') && isDigit(rest[1]) {
		rest = rest[1:]
		for unit := time.Second / 10; rest != "" && isDigit(rest[0]); unit /= 10 {
			clock, rest = clock+time.Duration(rest[0]-'0')*unit, rest[1:]
		}
	}
	return clock, rest, hour <= 23 && minute <= 59 && second <= 60
}

// readNames takes the thread and the logger that may follow the time and the
// level, and the mark that ends the header. It never looks past that mark for
// more, since "[Name] text" is how /say and plugins print.
func (r *Record) readNames(rest string) (message string) {
	for strings.HasPrefix(rest, " ") || strings.HasPrefix(rest, "[") {
		name, after, ok := cutBracketed(strings.TrimPrefix(rest, " "))
		if !ok {
			return cutMark(r.readBareLogger(rest))
		}
		ended := strings.HasPrefix(after, ":")
		switch {
		case r.Thread == "" && r.Logger == "" && (isThreadName(name) || ended && strings.ContainsAny(name, " #")):
			if r.Thread, rest = name, after; !ended {
				continue
			}
			// Better Fabric Console puts the logger after the colon.
			if name, after, ok = cutBracketed(strings.TrimPrefix(after, ": ")); ok && isLoggerName(name) {
				r.Logger, rest = name, after
			}
		case ended || r.Logger == "" && r.Thread != "" && isLoggerName(name):
			r.Logger, rest = strings.TrimSuffix(name, "/"), after
		default:
			return strings.TrimPrefix(rest, " ")
		}
		break
	}
	return cutMark(rest)
}

// readBareLogger takes the logger from " net.minecraft.Main - text", Logback's default.
func (r *Record) readBareLogger(rest string) string {
	name, after, _ := strings.Cut(strings.TrimPrefix(rest, " "), " ")
	after = strings.TrimLeft(after, " ")
	marked := strings.HasPrefix(after, "- ") || strings.HasPrefix(after, "-- ") || strings.HasPrefix(after, ": ")
	if !marked || r.Logger != "" || r.Thread == "" && !strings.Contains(name, ".") || !IsPlayerName(name[:min(len(name), maxNameBytes-1)]) {
		return rest
	}
	r.Logger = name
	return rest[len(rest)-len(after)-1:]
}

// cutMark drops what stands between a header and its message.
func cutMark(rest string) string {
	for _, mark := range [...]string{": ", " : ", " - ", " -- ", " | ", " » ", " > ", "> ", ":"} {
		if message, ok := strings.CutPrefix(rest, mark); ok {
			return message
		}
	}
	return strings.TrimPrefix(rest, " ")
}

// cutBracketed takes text in square or round brackets, which may nest, from the start of s.
func cutBracketed(s string) (inside, rest string, ok bool) {
	if s == "" || s[0] != '[' && s[0] != '(' {
		return "", "", false
	}
	closer := byte(']')
	if s[0] == '(' {
		closer = ')'
	}
	for i, depth := 0, 0; i < min(len(s), maxField); i++ {
		switch s[i] {
		case s[0]:
			depth++
		case closer:
			if depth--; depth == 0 {
				return s[1:i], s[i+1:], true
			}
		}
	}
	return "", "", false
}

// firstWord ends before a colon that ends it, which may be the mark that ends the header.
func firstWord(s string) string {
	s = s[:min(len(s), maxField)]
	if end := strings.IndexAny(s, " |[(>"); end >= 0 {
		s = s[:end]
	}
	return strings.TrimSuffix(s, ":")
}

// isThreadName knows the names that the JVM, the game and Netty give their threads. No player has such a name.
func isThreadName(name string) bool {
	if name == "main" || name == "ServerMain" {
		return true
	}
	lastWord := name[strings.LastIndexAny(name, " -#")+1:]
	numbered := lastWord != name && lastWord != "" && strings.Trim(lastWord, "0123456789") == ""
	return isLoggerName(name) && (numbered || strings.HasSuffix(name, " thread") || strings.HasSuffix(name, " Thread") || name == "Server Watchdog")
}

// isLoggerName rules out what the game itself puts in brackets at the start of a message.
func isLoggerName(name string) bool {
	return name != "Not Secure" && name != "Server" && name != "connected player" && !strings.Contains(name, ": ") && !strings.HasPrefix(name, "[")
}
