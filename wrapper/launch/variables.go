package launch

import (
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

const (
	// unknown stands in a word for what only running the script would tell.
	unknown = "$_"
	// maxValueBytes keeps variables that repeat one another from growing without end.
	maxValueBytes = 4096
)

// variables are a script's, each with the value that it was last given.
type variables map[string]expand.Variable

// Get gives a variable that the script has not set an unknown value, and the script no arguments.
func (v variables) Get(name string) expand.Variable {
	switch value, ok := v[name]; {
	case ok:
		return value
	case name == "@" || name == "*":
		return expand.Variable{Set: true, Kind: expand.Indexed, List: []string{}}
	case name == "IFS":
		return expand.Variable{}
	}
	return expand.Variable{Set: true, Kind: expand.String, Str: unknown}
}

// Each is needed only for "${!prefix*}", which stays empty.
func (v variables) Each(func(string, expand.Variable) bool) {}

func (v variables) set(name, value string) {
	if len(value) > maxValueBytes {
		value = unknown
	}
	v[name] = expand.Variable{Set: true, Kind: expand.String, Str: value}
}

func (v variables) setList(name string, values []string) {
	if len(strings.Join(values, " ")) > maxValueBytes {
		values = []string{unknown}
	}
	v[name] = expand.Variable{Set: true, Kind: expand.Indexed, List: values}
}

func (v variables) config() *expand.Config {
	return &expand.Config{
		Env: v,
		CmdSubst: func(out io.Writer, _ *syntax.CmdSubst) error {
			_, err := io.WriteString(out, unknown)
			return err
		},
		ProcSubst: func(*syntax.ProcSubst) (string, error) { return unknown, nil },
	}
}

func (v variables) assign(assignments []*syntax.Assign) {
	for _, a := range assignments {
		switch {
		case a.Name == nil || a.Naked || a.Index != nil:
		case a.Array != nil:
			var values []string
			if a.Append {
				values = slices.Clone(v[a.Name.Value].List)
			}
			for _, element := range a.Array.Elems {
				values = append(values, v.expand(element.Value)...)
			}
			v.setList(a.Name.Value, values)
		default:
			value := unknown
			if isSimple(a.Value) {
				value, _ = expand.Literal(v.config(), a.Value) // Simple words always expand.
			}
			if a.Append {
				value = v[a.Name.Value].Str + value
			}
			v.set(a.Name.Value, value)
		}
	}
}

// expand returns the arguments that words become.
func (v variables) expand(words ...*syntax.Word) (args []string) {
	for _, word := range words {
		fields := []string{unknown}
		if word != nil && isSimple(word) {
			fields, _ = expand.Fields(v.config(), word) // Simple words always expand.
		}
		args = append(args, fields...)
	}
	return args
}

// isSimple rules out arithmetic, braces and the operators of "${…}", which can
// fail or be vast. A default, as in "${JAVA:-java}", is let through.
func isSimple(word *syntax.Word) bool {
	if word == nil {
		return true
	}
	simple := true
	syntax.Walk(word, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.CmdSubst, *syntax.ProcSubst:
			return false
		case *syntax.ArithmExp, *syntax.ExtGlob:
			simple = false
		case *syntax.Lit:
			simple = simple && !strings.Contains(n.Value, "{")
		case *syntax.ParamExp:
			index, isWord := n.Index.(*syntax.Word)
			simple = simple && !n.Excl && n.Slice == nil && n.Repl == nil && (n.Index == nil || isWord && index.Lit() == "@") &&
				(n.Exp == nil || n.Exp.Op == syntax.DefaultUnset || n.Exp.Op == syntax.DefaultUnsetOrNull)
		}
		return simple
	})
	return simple
}

// withArguments reads the body of a function that is called with args.
func (v variables) withArguments(args []string, read func()) {
	const named = 9 // $1 to $9
	outer := variables{}
	replace := func(name string, set func()) {
		outer[name] = v.Get(name)
		set()
	}
	for _, name := range []string{"@", "*"} {
		replace(name, func() { v.setList(name, args) })
	}
	for i := range named {
		name, value := strconv.Itoa(i+1), ""
		if i < len(args) {
			value = args[i]
		}
		replace(name, func() { v.set(name, value) })
	}
	read()
	maps.Copy(v, outer)
}
