// Package schedule calls tools at set times, through the dispatcher. An entry
// comes from config.yml and runs as the owner, or from a token and runs as that.
package schedule

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/mcsteward/mcsteward/mcp/dispatch"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

const (
	// SetTool is the tool with which a token makes entries. They run only while its profile has it.
	SetTool      = dispatch.ScheduleTool
	maxArgsBytes = 64 << 10
)

// Entry is one scheduled call. It is also the format in which entries are stored.
type Entry struct {
	Name string `json:"name"`
	// At is a cron line, "@every" and an interval, or one date and time.
	At string `json:"at"`
	// Timezone is an IANA name, or empty for the default.
	Timezone string          `json:"timezone,omitempty"`
	Tool     string          `json:"tool"`
	Args     json.RawMessage `json:"args,omitempty"`
	// CatchUp is how late a run may still be made after downtime.
	CatchUp time.Duration `json:"catchUp,omitempty"`
}

// Validate checks all but the tool and its arguments, which need the catalogue.
func (e Entry) Validate() error {
	// The limit is on the stored form, in which "<" takes six bytes, so that whatever is taken can be read back.
	stored, _ := json.Marshal(e.Args) // The tool refuses what is no JSON.
	switch {
	case !regexp.MustCompile(`^[\pL\pN][\pL\pN _.-]{0,39}$`).MatchString(e.Name):
		return errors.New("name must be 1 to 40 letters, digits, spaces, dots, hyphens and underscores")
	case e.Tool == "":
		return errors.New("tool must name the tool to call")
	case tool.CanonicalName(e.Tool) == SetTool:
		return errors.New("an entry cannot change the schedule")
	case len(stored) > maxArgsBytes:
		return fmt.Errorf("args may take at most %d KiB", maxArgsBytes>>10)
	}
	_, err := parseTimes(e.At, e.Timezone)
	return err
}

// Verdict is how a run ended.
type Verdict string

// The verdicts.
const (
	Done   Verdict = "done"
	Failed Verdict = "failed"
	// Asked left a request for the owner's approval.
	Asked Verdict = "put to the owner"
	// Skipped found the server down, or the former run still under way.
	Skipped Verdict = "skipped"
	// Missed fell into a time when mcsteward was not running.
	Missed Verdict = "missed"
	// Interrupted was under way when mcsteward ended.
	Interrupted Verdict = "interrupted"
)

// Run is what became of an entry at one of its times.
type Run struct {
	Time    time.Time `json:"time"`
	Verdict Verdict   `json:"verdict"`
	// Text is the start of the tool's answer.
	Text string `json:"text,omitempty"`
}

// Standing is an entry, and how it stands.
type Standing struct {
	Entry
	// Profile set the entry. It is empty for one in config.yml.
	Profile string
	// Next is in the entry's zone, and zero if no run is left.
	Next    time.Time
	Running bool
	// Last is nil before the first run.
	Last *Run
}

// Summary gives the name, the next run and the last one's verdict in a line.
func (s Standing) Summary() string {
	text := s.Name + " has no run left"
	if !s.Next.IsZero() {
		text = s.Name + " runs next at " + s.Next.Format(dateLayout+" MST")
	}
	if s.Running {
		return text + "; a run is under way"
	} else if s.Last != nil {
		return text + "; last run: " + string(s.Last.Verdict)
	}
	return text
}
