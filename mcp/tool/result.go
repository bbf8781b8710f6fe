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
	// Data is the typed value that Text was printed from, if any, for callers within this program.
	Data fmt.Stringer
}

func (r Result) String() string { return r.Text }

// ResultOf returns the result that shows value. A value with a method PNG() []byte adds its picture.
func ResultOf(value fmt.Stringer) Result {
	if result, ok := value.(Result); ok {
		return result
	}
	result := Result{Text: value.String(), Data: value}
	if picture, ok := value.(interface{ PNG() []byte }); ok {
		if data := picture.PNG(); data != nil {
			result.Images = []Image{{MIMEType: "image/png", Data: data}}
		}
	}
	return result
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
