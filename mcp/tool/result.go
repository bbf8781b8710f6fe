package tool

import (
	"encoding/json"
	"fmt"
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

// Refused marks err as a refusal by policy rather than a failure, for the audit log.
func Refused(err error) error { return &Refusal{err} }

// Refusal is an error that Refused marked.
type Refusal struct{ Reason error }

func (r *Refusal) Error() string { return r.Reason.Error() }
func (r *Refusal) Unwrap() error { return r.Reason }
