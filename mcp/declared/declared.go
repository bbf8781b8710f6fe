// Package declared turns the console commands that the owner declares in
// config.yml into tools. The template is trusted; the arguments are not.
package declared

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/mcsteward/mcsteward/mcp/tool"
)

// Tool is one declaration.
type Tool struct {
	Description string `yaml:"description"`
	// Command holds {name} where an argument goes.
	Command   string              `yaml:"command"`
	Arguments map[string]Argument `yaml:"arguments"`
	// WaitFor is a pattern for the line of a plugin that answers late.
	WaitFor  string `yaml:"waitFor"`
	ReadOnly bool   `yaml:"readOnly"`
}

// Kind is the type of an argument.
type Kind string

// The kinds. A word cannot hold a space, a quote or a selector; text can.
const (
	Word    Kind = "word"
	Player  Kind = "player"
	Text    Kind = "text"
	Integer Kind = "integer"
	Number  Kind = "number"
	Boolean Kind = "boolean"
)

// Argument declares one placeholder. It is required unless it has a default.
type Argument struct {
	// Type is Word when empty.
	Type        Kind     `yaml:"type"`
	Description string   `yaml:"description"`
	Enum        []string `yaml:"enum"`
	Default     *string  `yaml:"default"`
	Min         *float64 `yaml:"min"`
	Max         *float64 `yaml:"max"`
}

// Validate reports why the declaration cannot be served.
func (d Tool) Validate() error {
	_, err := d.Define("")
	return err
}

// Define makes the tool.
func (d Tool) Define(name string) (tool.Tool, error) {
	if d.Description == "" {
		return tool.Tool{}, errors.New("needs a description, which tells the model when to use it")
	}
	waitFor, err := regexp.Compile(d.WaitFor)
	if err != nil {
		return tool.Tool{}, fmt.Errorf("waitFor: %w", err)
	}
	if d.WaitFor == "" {
		waitFor = nil
	}
	input, err := d.schema()
	if err != nil {
		return tool.Tool{}, err
	}
	command, err := parseTemplate(d.Command, d.Arguments)
	if err != nil {
		return tool.Tool{}, fmt.Errorf("command: %w", err)
	}
	spec := tool.Spec{Name: name, Description: d.Description}
	if d.ReadOnly {
		spec.Effect = tool.Reads
	}
	return tool.Tool{Spec: spec, Input: input, Run: func(ctx context.Context, call *tool.Call, args json.RawMessage) (tool.Result, error) {
		var values map[string]json.RawMessage
		if err := input.Decode(args, &values); err != nil {
			return tool.Result{}, err
		}
		line, err := command.fill(values)
		if err != nil {
			return tool.Result{}, tool.Refused(err)
		}
		return call.Game.Command(ctx, call, line, waitFor)
	}}, nil
}

func (d Tool) schema() (*tool.Schema, error) {
	input := &tool.Schema{Type: tool.Object, Properties: tool.Properties{}}
	for _, name := range slices.Sorted(maps.Keys(d.Arguments)) {
		argument := d.Arguments[name]
		schema := &tool.Schema{Type: tool.String, Description: argument.Description, Enum: argument.Enum, Minimum: argument.Min, Maximum: argument.Max}
		switch argument.Type {
		case "", Word, Player, Text:
		case Integer, Number, Boolean:
			schema.Type = tool.Type(argument.Type)
		default:
			return nil, fmt.Errorf("the type of %s must be word, player, text, integer, number or boolean", name)
		}
		if numeric := schema.Type == tool.Integer || schema.Type == tool.Number; !numeric && (argument.Min != nil || argument.Max != nil) {
			return nil, fmt.Errorf("%s has min or max, so its type must be integer or number", name)
		}
		if schema.Type != tool.String && argument.Enum != nil {
			return nil, fmt.Errorf("%s has an enum, so its type must be word", name)
		}
		if argument.Default == nil {
			input.Required = append(input.Required, name)
		} else if err := schema.SetDefault(*argument.Default); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		input.Properties = append(input.Properties, tool.Property{Name: name, Schema: schema})
	}
	return input, nil
}
