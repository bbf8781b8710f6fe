// Package tool defines what the endpoint offers: tools, the resources that
// mirror some of them, and prompts. It knows nothing of transports.
//
// A tool's arguments are a struct, from which both its schema and its decoder
// are made. Field tags:
//
//	json:"name"            a required argument
//	json:"name,omitempty"  an optional one; use a pointer to tell absent from zero
//	default:"16"           optional, with this value when absent
//	doc:"blocks"           its description
//	enum:"start,stop"      the allowed strings
//	min:"1" max:"64"       the bounds of a number
//
// Fields are strings, booleans, numbers, or pointers, slices, arrays,
// string-keyed maps and structs of those. Embedded structs are flattened.
// Decoding takes numbers, booleans and lists written as strings, and names in
// any case, with or without underscores. It refuses null and unknown arguments.
package tool

import (
	"context"
	"encoding/json"
	"reflect"
	"strings"

	"github.com/mcsteward/mcsteward/mcp/access"
)

// Effect tells clients how careful to be with a tool.
type Effect int

const (
	// Destroys may overwrite or remove something. It is the zero value, so that
	// a tool that says nothing is treated with care.
	Destroys Effect = iota
	// Changes alters state, but loses nothing.
	Changes
	// Reads changes nothing.
	Reads
)

// Spec describes a tool.
type Spec struct {
	// Name is in snake_case.
	Name string
	// Description says what the tool does and when to use it.
	Description string
	// Aliases are other names that calls and policies accept.
	Aliases []string
	// Family decides which presets grant the tool.
	Family access.Family
	Effect Effect
	// Long marks a tool whose text may pass MaxText, so that its schema offers the page argument.
	Long bool
}

// Tool is a definition ready to be served.
type Tool struct {
	Spec
	// Input describes the arguments. It is nil when RawInput is set.
	Input *Schema
	// RawInput is the JSON schema of a tool that another server defined.
	RawInput json.RawMessage
	// Run decodes args, a JSON object, and does the work. An error reaches the
	// caller as a failed result, so it should say what to try next.
	Run func(ctx context.Context, call *Call, args json.RawMessage) (Result, error)
}

// Define makes a tool whose arguments are the fields of Args.
// It panics if Args has a field that no schema can describe.
func Define[Args any](spec Spec, run func(context.Context, *Call, Args) (Result, error)) Tool {
	input := schemaOf(reflect.TypeFor[Args]())
	return Tool{Spec: spec, Input: input, Run: func(ctx context.Context, call *Call, raw json.RawMessage) (Result, error) {
		var args Args
		if err := input.Decode(raw, &args); err != nil {
			return Result{}, err
		}
		return run(ctx, call, args)
	}}
}

// NoArgs is the argument type of a tool that takes none.
type NoArgs struct{}

// Call says who is calling, and lets a tool talk back while it runs.
type Call struct {
	// Profile is the caller's. Its name identifies the token.
	Profile *access.Profile
	// OnProgress is nil when nobody is listening.
	OnProgress func(Progress)
	// Tools reaches the bot tools of the same profile.
	Tools Invoker
}

// Invoker lets a script call tools, under its profile's current policy and audit.
type Invoker interface {
	// Granted lists the tools that the profile's scripts may call: never an admin tool.
	Granted() []Tool
	// Invoke runs a tool with ctx as given. The result is not paged.
	Invoke(ctx context.Context, name string, args json.RawMessage) (Result, error)
}

// Progress is a report on unfinished work.
type Progress struct {
	Message string
	// Done and Total are in the tool's own unit; zero means unknown.
	Done, Total float64
}

// Report passes progress to the caller, if it asked for any. It never blocks,
// and reports that come too fast or after the call has returned are dropped.
func (c *Call) Report(progress Progress) {
	if c.OnProgress != nil {
		c.OnProgress(progress)
	}
}

// CanonicalName folds the spellings of a tool's name that calls and policies accept.
func CanonicalName(name string) string {
	return strings.ReplaceAll(strings.ToLower(name), "-", "_")
}
