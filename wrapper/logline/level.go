package logline

import (
	"fmt"
	"strings"
)

// Level is a record's severity. A greater one is more severe.
type Level uint8

// The levels of Log4j.
const (
	NoLevel Level = iota
	Trace
	Debug
	Info
	Warn
	Error
	Fatal
)

func (l Level) String() string {
	return [...]string{"", "TRACE", "DEBUG", "INFO", "WARN", "ERROR", "FATAL"}[l]
}

// ParseLevel reads a level's name in any letter case.
func ParseLevel(name string) (Level, error) {
	level := levelNamed(strings.ToUpper(strings.TrimSpace(name)))
	if level == NoLevel {
		return NoLevel, fmt.Errorf("unknown level %q; use debug, info, warn, error or fatal", name)
	}
	return level, nil
}

func levelNamed(name string) Level {
	switch name {
	case "INFO", "INFORMATION", "INFOS": // BungeeCord names levels in the host's language.
		return Info
	case "WARN", "WARNING", "WARNUNG", "AVERTISSEMENT", "ADVERTENCIA":
		return Warn
	case "ERROR", "SEVERE", "SCHWERWIEGEND", "GRAVE":
		return Error
	case "FATAL":
		return Fatal
	case "DEBUG":
		return Debug
	case "TRACE":
		return Trace
	}
	return NoLevel
}

// levelInAnyCase is levelNamed for "info" and "Info" too.
func levelInAnyCase(name string) Level {
	var upper [len("AVERTISSEMENT")]byte
	if len(name) > len(upper) {
		return NoLevel
	}
	for i := range len(name) {
		upper[i] = name[i] &^ ('a' - 'A')
	}
	return levelNamed(string(upper[:len(name)]))
}
