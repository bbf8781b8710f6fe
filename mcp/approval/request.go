// Package approval keeps the calls that wait for the owner's word. Only the console,
// the control socket and the owner's page reach Queue.Approve, so no token can answer.
package approval

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/internal/brief"
	"github.com/mcsteward/mcsteward/internal/duration"
	"github.com/mcsteward/mcsteward/internal/mask"
	"github.com/mcsteward/mcsteward/internal/printable"
)

// Lifetime is how long a request waits.
const Lifetime = time.Hour

// margin marks each line that the caller wrote.
const margin = "  | "

// These bound the part of a detail that the console prints unasked.
const (
	previewLines = 60
	previewBytes = 5000
)

// Request is a call that waits. It is also the format of the file that keeps it across a restart.
type Request struct {
	// ID is also that of its job. It is random, so that a slip of the finger or an old message approves nothing.
	ID      int       `json:"id"`
	Created time.Time `json:"created"`
	Profile string    `json:"profile"`
	// Fingerprint identifies the token that asked.
	Fingerprint string          `json:"fingerprint"`
	Tool        string          `json:"tool"`
	Args        json.RawMessage `json:"args,omitempty"`
	// Action, Reason and Detail are as in tool.Ask.
	Action string `json:"action"`
	Reason string `json:"reason"`
	Detail string `json:"detail"`
	// Digests identify what the call may do once approved, in the order in which it
	// asks. The last is this request's; any others were approved before.
	Digests []string `json:"digests"`
}

// left is how long the request still waits. One dated in the future counts as lapsed, since the clock cannot be trusted.
func (r Request) left() time.Duration {
	age := time.Since(r.Created)
	if age < -time.Minute {
		return 0
	}
	return Lifetime - age
}

// String shows the request to the owner, whole. It may hold a secret that the caller means to store.
func (r Request) String() string { return r.show(printable.Block(margin, r.Detail)) }

// Preview shows the request on a console that may be logged. whole is false if anything was masked or left out.
func (r Request) Preview() (text string, whole bool) {
	lines := strings.Split(strings.TrimSuffix(mask.Rules{ShowAddresses: true}.Command(r.Detail), "\n"), "\n")
	detail := brief.Text(strings.Join(lines[:min(len(lines), previewLines)], "\n"), previewBytes)
	text = printable.Block(margin, detail)
	if whole = detail == strings.TrimSuffix(r.Detail, "\n"); !whole {
		text += "\nThis is not all of it: secrets are masked here, and a long request is cut."
	}
	return r.show(text), whole
}

// show names the request again at the foot, since a long detail pushes the head off the screen.
func (r Request) show(detail string) string {
	return fmt.Sprintf("Request %d: the profile %s asks to %s.\nWhy it asks: %s.\n%s\nEnd of request %[1]d, from %[2]s. It lapses in %[6]s.",
		r.ID, r.Profile, printable.Line(r.Action), printable.Line(r.Reason), detail, duration.Text(r.left()))
}
