package bots

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit"
	"github.com/mcsteward/mcsteward/botkit/script"
	"github.com/mcsteward/mcsteward/internal/suggest"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

const (
	runCodeName = "run_code"
	// keptImages is how many of a script's pictures its result shows, the last ones.
	keptImages = 3
)

// scriptKey marks a context as that of a script; its value is the script's job.
type scriptKey struct{}

type codeArgs struct {
	Code   string `json:"code,omitempty"`
	Script string `json:"script,omitempty" doc:"instead of code, the name of a script that remember has saved"`
}

func scriptTools() []botTool {
	return []botTool{
		defineBotTool[referenceArgs, message](about{
			Name: "api_reference", Toolset: access.BotBasics, Effect: tool.Reads, NoScripts: true,
			Description: "List the functions that run_code scripts can call, with examples.",
		}, nil, apiReference),
		defineBotTool[codeArgs, message](about{
			Name: runCodeName, Toolset: access.BotBasics, NoScripts: true, Long: true,
			Description: "Run JavaScript as one job: every sense and action is a blocking function. See api_reference.",
		}, []tool.Property{botArgument, replaceArgument}, func(ctx context.Context, c *botCall, in codeArgs) (tool.Result, error) {
			code, err := c.codeOf(ctx, in)
			if err != nil {
				return tool.Result{}, err
			}
			return c.runJob(ctx, runCodeName, func(ctx context.Context, job *botkit.Job) (tool.Result, error) {
				return c.runScript(ctx, job, code)
			})
		}),
	}
}

func (c *botCall) codeOf(ctx context.Context, in codeArgs) (string, error) {
	if (in.Code == "") == (in.Script == "") {
		return "", errors.New("give either code, or script with the name of a saved one")
	}
	if in.Script != "" {
		return c.savedScript(ctx, in.Script)
	}
	return in.Code, nil
}

// scriptFunction is a tool that the caller's scripts may call.
type scriptFunction struct {
	botTool
	// params leaves out the arguments that all tools have.
	params tool.Properties
	input  *tool.Schema
}

func (c *botCall) scriptFunctions() (functions []scriptFunction) {
	granted := tool.Set{Tools: c.Tools.Granted()}
	for _, definition := range c.shared.definitions {
		if t, ok := granted.Find(definition.Name); ok && !definition.NoScripts {
			params := slices.DeleteFunc(slices.Clone(t.Input.Properties), func(p tool.Property) bool {
				return p == botArgument || p == replaceArgument
			})
			functions = append(functions, scriptFunction{definition, params, t.Input})
		}
	}
	return functions
}

func (c *botCall) runScript(ctx context.Context, job *botkit.Job, code string) (result tool.Result, err error) {
	var logged []string
	program := script.Script{Code: code, Log: func(line string) {
		logged = append(logged, line)
		job.Note(line)
	}}
	for _, function := range c.scriptFunctions() {
		for _, name := range append([]string{function.Name}, function.Aliases...) {
			program.Functions = append(program.Functions, script.Function{Name: name, Params: function.params.Names()})
		}
	}
	var calls callTally
	program.Call = func(ctx context.Context, name string, args json.RawMessage) (json.RawMessage, error) {
		answer, err := c.Tools.Invoke(context.WithValue(ctx, scriptKey{}, job), name, args)
		calls.add(name, err)
		result.Images = append(result.Images, answer.Images...)
		result.Images = result.Images[max(0, len(result.Images)-keptImages):]
		return answer.Value, err
	}
	value, err := program.Run(ctx)
	log := ""
	if len(logged) > 0 {
		log = "\nLog:\n" + tool.Quote(strings.Join(logged, "\n"))
	}
	if err != nil {
		return tool.Result{}, &scriptError{err, hintAtFunctions(err, program.Functions) + log}
	}
	// A script's words are quoted, as they may be those of a player.
	switch {
	case value != nil:
		result.Text = "The script returned:\n" + tool.Quote(string(value))
	case calls.made == 0 && log == "":
		result.Text = "The script did nothing and returned nothing; if it only defines a function, call that."
	default:
		result.Text = "The script finished."
	}
	result.Text += log + calls.failures()
	return result, nil
}

// scriptError is why a script failed, followed by a hint and its log.
type scriptError struct {
	err    error
	footer string
}

func (e *scriptError) Unwrap() error { return e.err }

// Error leaves out the report of the action that failed: the job's follows, and covers the whole script.
func (e *scriptError) Error() string {
	text := e.err.Error()
	if thrown, ok := errors.AsType[*script.Error](e.err); ok {
		if failed, ok := errors.AsType[*reportedError](thrown.Call); ok {
			text = strings.Replace(text, "\n"+failed.report.String(), "", 1)
		}
	}
	return text + e.footer
}

// callTally counts a script's calls, since one that fails in a promise which nothing awaits leaves no other trace.
type callTally struct {
	made, failed int
	lastFailure  string
}

func (t *callTally) add(name string, err error) {
	if t.made++; err != nil {
		firstLine, _, _ := strings.Cut(err.Error(), "\n")
		t.failed, t.lastFailure = t.failed+1, fmt.Sprintf("%s: %.300s", name, firstLine)
	}
}

func (t *callTally) failures() string {
	if t.failed == 0 {
		return ""
	}
	return fmt.Sprintf("\n%d of its %d calls failed without ending it. The last:\n%s", t.failed, t.made, tool.Quote(t.lastFailure))
}

// hintAtFunctions helps a script that has guessed at a name.
func hintAtFunctions(err error, functions []script.Function) string {
	thrown, ok := errors.AsType[*script.Error](err)
	if !ok || thrown.Undefined == "" {
		return ""
	}
	names := make([]string, len(functions))
	for i, function := range functions {
		names[i] = function.Name
	}
	const global = "; api_reference lists the functions, which are all global"
	if thrown.Undefined == "bot" || thrown.Undefined == "mineflayer" { // as in a script for that library
		return global
	}
	return cmp.Or(suggest.Hint(thrown.Undefined, names), global)
}
