package tool

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

// Type is a JSON schema type.
type Type string

// The types of argument.
const (
	String  Type = "string"
	Integer Type = "integer"
	Number  Type = "number"
	Boolean Type = "boolean"
	Array   Type = "array"
	Object  Type = "object"
)

// Schema is the part of JSON Schema that every MCP client accepts: one type a
// value, and no unions or references.
type Schema struct {
	Type        Type            `json:"type"`
	Description string          `json:"description,omitempty"`
	Enum        []string        `json:"enum,omitempty"`
	Default     json.RawMessage `json:"default,omitempty"`
	// Minimum and Maximum are enforced but not listed, to keep listings short.
	Minimum *float64 `json:"-"`
	Maximum *float64 `json:"-"`
	// Items describes an array's elements; Length, unless zero, fixes their number.
	Items  *Schema `json:"items,omitempty"`
	Length int     `json:"-"`
	// Properties describes an object with known keys, and Values one with free keys.
	Properties Properties `json:"properties,omitzero"`
	Required   []string   `json:"required,omitempty"`
	Values     *Schema    `json:"additionalProperties,omitempty"`
	// free marks an object whose members pass as they are.
	free bool
}

// Property is a named member of an object.
type Property struct {
	Name string
	*Schema
}

// Properties keeps the order of declaration, which a JSON map would lose.
type Properties []Property

// MarshalJSON writes an object.
func (p Properties) MarshalJSON() ([]byte, error) {
	members := make([][]byte, len(p))
	for i, property := range p {
		schema, err := json.Marshal(property.Schema)
		if err != nil {
			return nil, err
		}
		members[i] = fmt.Appendf(nil, "%q:%s", property.Name, schema)
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(members, []byte(","))), nil
}

// Names lists the properties' names.
func (p Properties) Names() []string {
	names := make([]string, len(p))
	for i, property := range p {
		names[i] = property.Name
	}
	return names
}

// SchemaOf describes a type of arguments, for a family that reads them in its own way. It panics as Define does.
func SchemaOf(t reflect.Type) *Schema {
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.Pointer:
		return SchemaOf(t.Elem())
	case t == reflect.TypeFor[json.RawMessage]():
		return &Schema{Type: Object, free: true}
	case t.Kind() == reflect.String || t == reflect.TypeFor[Duration]():
		return &Schema{Type: String}
	case t.Kind() == reflect.Bool:
		return &Schema{Type: Boolean}
	case zero.CanInt() || zero.CanUint():
		return &Schema{Type: Integer}
	case zero.CanFloat():
		return &Schema{Type: Number}
	case t.Kind() == reflect.Slice:
		return &Schema{Type: Array, Items: SchemaOf(t.Elem())}
	case t.Kind() == reflect.Array:
		return &Schema{Type: Array, Items: SchemaOf(t.Elem()), Length: t.Len()}
	case t.Kind() == reflect.Map:
		return &Schema{Type: Object, Values: SchemaOf(t.Elem())}
	case t.Kind() == reflect.Struct:
		return structSchema(t)
	}
	panic("tool: no schema describes " + t.String())
}

func structSchema(t reflect.Type) *Schema {
	object := &Schema{Type: Object, Properties: Properties{}}
	for _, field := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" || name == "-" {
			continue
		}
		schema := fieldSchema(field)
		object.Properties = append(object.Properties, Property{name, schema})
		if options == "" && schema.Default == nil && field.Type.Kind() != reflect.Pointer {
			object.Required = append(object.Required, name)
		}
	}
	return object
}

func fieldSchema(field reflect.StructField) *Schema {
	schema := SchemaOf(field.Type)
	schema.Description = field.Tag.Get("doc")
	if enum, ok := field.Tag.Lookup("enum"); ok {
		schema.Enum = strings.Split(enum, ",")
	}
	schema.Minimum, schema.Maximum = bound(field, "min"), bound(field, "max")
	if text, ok := field.Tag.Lookup("default"); ok {
		if err := schema.SetDefault(text); err != nil {
			panic(fmt.Sprintf("tool: field %s: %v", field.Name, err))
		}
	}
	return schema
}

func bound(field reflect.StructField, tag string) *float64 {
	text, ok := field.Tag.Lookup(tag)
	if !ok {
		return nil
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		panic(fmt.Sprintf("tool: field %s: %v", field.Name, err))
	}
	return &value
}

// SetDefault makes text, which must suit the schema, the value of an absent argument.
func (s *Schema) SetDefault(text string) (err error) {
	s.Default, err = s.normalize(jsonString(text), "the default")
	return err
}
