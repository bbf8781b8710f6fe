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
// Fields are strings, booleans, numbers, Durations, or pointers, slices, arrays, string-keyed
// maps and structs of those. Embedded structs are flattened. A json.RawMessage takes any object.
// Decoding takes numbers, booleans and lists written as strings, and names in
// any case, with or without underscores. It refuses null and unknown arguments.
package tool

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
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
	// Family, Toolset and Effect decide which presets grant the tool. One that is
	// added through cmd.Main needs no toolset: it is one of the extensions.
	Family   access.Family
	Toolset  access.Toolset
	Effect   Effect
	Approval Approval
	// OpenWorld marks a tool that reaches beyond this server, such as a download.
	OpenWorld bool
	// Long marks a tool whose text may pass MaxText, so that its schema offers the page argument.
	Long bool
	// Heavy marks a tool that may take much memory, so that only a few such calls run at once.
	// It must not wait long for anything else.
	Heavy bool
	// OffWith names a tool that does the same in another way. A profile that
	// turns that one off loses this one too, unless it names it. One that must ask for that one must ask for this.
	OffWith string
	// Options, if set, returns an empty value for the settings that a profile can give the tool. See OptionsOf.
	Options func() access.Options
}

// Access returns what policies need to know of the tool.
func (s Spec) Access() access.Tool {
	return access.Tool{Name: s.Name, Family: s.Family, Toolset: s.Toolset, ReadOnly: s.Effect == Reads}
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
	// Origin is set for a tool of a mounted mcsteward.
	Origin Origin

	check func(args json.RawMessage) error
}

// Origin says where a mounted tool comes from.
type Origin struct {
	// Server is the mount's prefix, and Tool the name on that server.
	Server, Tool string
	// Listed keeps the prefixed name in listings, beside the shared one.
	Listed bool
}

// CheckArgs reports arguments that the tool would refuse, as far as that can be told without running it.
func (t Tool) CheckArgs(args json.RawMessage) error {
	switch {
	case t.Input == nil || t.Family == access.BotTools: // These read their arguments in their own way.
		return nil
	case t.check != nil:
		return t.check(args)
	}
	return t.Input.Decode(args, new(map[string]json.RawMessage))
}

// AsExtension returns the tool among the extensions, unless it states another toolset.
func (t Tool) AsExtension() Tool {
	t.Toolset = cmp.Or(t.Toolset, access.Extensions)
	return t
}

// Define makes a tool whose arguments are the fields of Args.
// A method "Check() error" of Args can refuse a combination of them.
// It panics if Args has a field that no schema can describe.
//
//go:noinline
func Define[Args any](spec Spec, run func(context.Context, *Call, Args) (Result, error)) Tool {
	input := SchemaOf(reflect.TypeFor[Args]())
	check := func(raw json.RawMessage) error { return decodeAndCheck(input, raw, new(Args)) }
	return Tool{Spec: spec, Input: input, check: check, Run: func(ctx context.Context, call *Call, raw json.RawMessage) (Result, error) {
		var args Args
		if err := decodeAndCheck(input, raw, &args); err != nil {
			return Result{}, err
		}
		return run(ctx, call, args)
	}}
}

func decodeAndCheck(input *Schema, raw json.RawMessage, args any) error {
	err := input.Decode(raw, args)
	if checked, ok := args.(interface{ Check() error }); ok && err == nil {
		return checked.Check()
	}
	return err
}

// DefineTyped is Define for a tool whose answer is a value that prints itself for a model.
// Neither is inlined, since the binary would hold their closures once more for every tool.
//
//go:noinline
func DefineTyped[Args any, Out fmt.Stringer](spec Spec, run func(context.Context, *Call, Args) (Out, error)) Tool {
	return Define(spec, func(ctx context.Context, call *Call, args Args) (Result, error) {
		out, err := run(ctx, call, args)
		if err != nil {
			return Result{}, err
		}
		return ResultOf(out), nil
	})
}

// NoArgs is the argument type of a tool that takes none.
type NoArgs struct{}

// CanonicalName folds the spellings of a tool's name that calls and policies accept.
func CanonicalName(name string) string {
	return strings.ReplaceAll(strings.ToLower(name), "-", "_")
}
