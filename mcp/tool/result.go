package tool

import (
	"encoding/json"
	"fmt"
	"strings"
)

// MaxText is the most bytes of text that one reply carries; the endpoint pages the rest.
const MaxText = 25_000

// Result is what a tool answers.
type Result struct {
	// Text is short, for a model to read.
	Text string
	// Images follow the text.
	Images []Image
	// Value is the same answer for scripts. MCP clients never see it.
	Value json.RawMessage
}

// Image is an encoded picture.
type Image struct {
	MIMEType string
	Data     []byte
}

// Text returns a result of formatted text alone.
func Text(format string, values ...any) Result {
	return Result{Text: fmt.Sprintf(format, values...)}
}

// quoteInfo follows the fence that opens a quotation.
const quoteInfo = "quoted-data"

// Quote sets apart text that players, plugins or files wrote, so that a model
// reads it as data. The text is unchanged, inside a fence that it cannot close.
func Quote(text string) string {
	longest, run := 2, 0
	for i := strings.IndexByte(text, '`'); i >= 0 && i < len(text); i++ {
		if run++; text[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	fence := strings.Repeat("`", longest+1)
	return fence + quoteInfo + "\n" + strings.TrimSuffix(text, "\n") + "\n" + fence
}

// Refused marks err as a refusal by policy rather than a failure, for the audit log.
func Refused(err error) error { return &Refusal{err} }

// Refusal is an error that Refused marked.
type Refusal struct{ Reason error }

func (r *Refusal) Error() string { return r.Reason.Error() }
func (r *Refusal) Unwrap() error { return r.Reason }
