package bots

import (
	"context"
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/script"
	"github.com/mcsteward/mcsteward/internal/suggest"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

const referenceIntro = `Scripts are JavaScript (ES2023). Every function below blocks until the server has confirmed it, and throws an Error that says why if it fails.
- Pass arguments in order, as an object, or both: dig_block(1, 64, 2), dig_block({x: 1, y: 64, z: 2}). A block or entity that a function returned stands for itself.
- Actions that return an object add position, inventoryChange and, if any block broke, broke to it. Add {bot: "Name"} to use another bot.
- log(...values) writes to the job's log; sleep(ms) waits. The result is what the script returns, or its last expression.
- There are no files, network or modules. Limits: %d MiB of memory, %v of computing between calls, %d calls, %.0f minutes in all.`

type referenceArgs struct {
	Name string `json:"name,omitempty"`
}

func apiReference(_ context.Context, c *botCall, in referenceArgs) (tool.Result, error) {
	sections := []string{fmt.Sprintf(referenceIntro, script.MaxMemoryBytes>>20, script.MaxBusy, script.MaxCalls, script.MaxDuration.Minutes())}
	var names []string
	for _, function := range c.scriptFunctions() {
		if function.Name == tool.CanonicalName(in.Name) {
			return tool.Result{Text: function.reference()}, nil
		}
		names, sections = append(names, function.Name), append(sections, function.reference())
	}
	if in.Name != "" {
		return tool.Result{}, fmt.Errorf("scripts have no function %.40q%s", in.Name, suggest.Hint(in.Name, names))
	}
	return tool.Result{Text: strings.Join(sections, "\n\n")}, nil
}

func (f scriptFunction) reference() string {
	return fmt.Sprintf("%s(%s): %s\n  %s\n  Example: %s", f.Name, parameters(f.params, f.input.Required), valueType(f.returns, 0), f.Description, f.Example)
}

// parameters writes properties in TypeScript's manner.
func parameters(properties tool.Properties, required []string) string {
	words := make([]string, len(properties))
	for i, p := range properties {
		switch {
		case p.Default != nil:
			words[i] = fmt.Sprintf("%s = %s", p.Name, p.Default)
		case slices.Contains(required, p.Name):
			words[i] = p.Name + ": " + argumentType(p.Schema)
		default:
			words[i] = p.Name + "?: " + argumentType(p.Schema)
		}
		if p.Description != "" {
			words[i] += " /* " + p.Description + " */"
		}
	}
	return strings.Join(words, ", ")
}

func argumentType(schema *tool.Schema) string {
	switch {
	case schema.Enum != nil:
		return `"` + strings.Join(schema.Enum, `"|"`) + `"`
	case schema.Type == tool.Array:
		return argumentType(schema.Items) + "[]"
	case schema.Values != nil:
		return "{[key]: " + argumentType(schema.Values) + "}"
	case schema.Type == tool.Object:
		return "{" + parameters(schema.Properties, schema.Required) + "}"
	case schema.Type == tool.Integer:
		return string(tool.Number)
	}
	return string(schema.Type)
}

// valueType writes the shape of a Go type's JSON. Plain members go by name alone.
func valueType(t reflect.Type, depth int) string {
	if t.Kind() == reflect.Pointer {
		return valueType(t.Elem(), depth)
	}
	switch value := reflect.Zero(t).Interface().(type) {
	case interface{ ScriptType() reflect.Type }:
		return valueType(value.ScriptType(), depth)
	case encoding.TextMarshaler:
		return "string"
	case json.Marshaler:
		return "object"
	}
	switch t.Kind() {
	case reflect.String:
		return "string"
	case reflect.Bool:
		return "boolean"
	case reflect.Slice, reflect.Array:
		return valueType(t.Elem(), depth) + "[]"
	case reflect.Map:
		return "{[key]: " + valueType(t.Elem(), depth) + "}"
	case reflect.Struct:
		return structType(t, depth)
	}
	return "number"
}

func structType(t reflect.Type, depth int) string {
	const maxDepth = 3
	if depth == maxDepth {
		return "object"
	}
	var members []string
	for _, field := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" || name == "-" {
			continue
		}
		if options != "" {
			name += "?"
		}
		if kind := valueType(field.Type, depth+1); strings.ContainsAny(kind, "[{") {
			name += ": " + kind
		}
		members = append(members, name)
	}
	return "{" + strings.Join(members, ", ") + "}"
}
