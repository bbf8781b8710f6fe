package script

import (
	"bufio"
	"cmp"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"strings"
	"sync/atomic"
	"time"

	"modernc.org/quickjs"

	"github.com/mcsteward/mcsteward/internal/brief"
	"github.com/mcsteward/mcsteward/internal/safe"
)

//go:embed prelude.js
var prelude string

const (
	// evalAsync is QuickJS's JS_EVAL_FLAG_ASYNC: await is allowed at the top,
	// and the result is a promise of {value}.
	evalAsync = 1 << 7
	// maxDepth is in JavaScript frames, roughly.
	maxDepth = 5000
	// maxMessageBytes bounds an uncaught exception's text.
	maxMessageBytes = 4000
)

// Serve is the child process: it runs the script that arrives on standard
// input. It ends the process if the parent goes away first.
func Serve() error {
	runtime.LockOSThread() // A priority belongs to one thread.
	confine()
	e := engine{output: os.Stdout, input: bufio.NewReader(os.Stdin)}
	var start toChild
	if err := json.Unmarshal([]byte(e.listen()), &start); err != nil {
		return err
	}
	safe.Go("the script's watchdog", e.watch)
	if err := e.run(start); err != nil {
		return json.NewEncoder(e.output).Encode(fromChild{Kind: kindFailed, Error: describe(err)})
	}
	return nil
}

type engine struct {
	output io.Writer
	input  *bufio.Reader
	// turns is odd while the engine waits for the parent.
	turns atomic.Int64
}

func (e *engine) listen() string {
	e.turns.Add(1)
	defer e.turns.Add(1)
	line, err := e.input.ReadString('\n')
	if err != nil {
		os.Exit(1)
	}
	return line
}

// watch ends a script that computes for longer than a living parent would have let it.
func (e *engine) watch() {
	for {
		turn := e.turns.Load()
		if time.Sleep(2 * MaxBusy); turn%2 == 0 && turn == e.turns.Load() {
			os.Exit(1)
		}
	}
}

// ask is the one way out of the engine: a request to the parent, and its answer.
func (e *engine) ask(args []any) (any, error) {
	if _, err := fmt.Fprintln(e.output, args...); err != nil {
		return nil, err
	}
	return e.listen(), nil
}

// run returns only on failure: after a result, the parent ends the process.
func (e *engine) run(start toChild) error {
	vm, err := quickjs.NewVM()
	if err != nil {
		return err
	}
	vm.SetMemoryLimit(MaxMemoryBytes)
	vm.SetMaxStackSize(maxDepth)
	if err := vm.RegisterHostFunc("ask", e.ask); err != nil {
		return err
	}
	// Run through eval, the prelude shows in stack traces as <input>, and the script as <eval>.
	setUp, err := vm.CallValue("eval", prelude)
	if err != nil {
		return err
	}
	export, err := setUp.CallValue(quickjs.UndefinedValue, start.Functions)
	if err != nil {
		return err
	}
	finish, err := export.CallValue(quickjs.UndefinedValue, "finish")
	if err != nil {
		return err
	}
	idle, err := export.CallValue(quickjs.UndefinedValue, "idle")
	if err != nil {
		return err
	}
	outcome, err := vm.EvalValue(program(vm, start.Code), quickjs.EvalGlobal|evalAsync)
	if err != nil {
		return err
	}
	finished, err := finish.CallValue(quickjs.UndefinedValue, outcome)
	if err != nil {
		return err
	}
	return settle(vm, finished, idle)
}

// settle runs the engine's jobs and timers, those that nothing awaits too, and
// then calls the function that promise yields. It returns why either failed.
func settle(vm *quickjs.VM, promise, idle quickjs.Value) error {
	var failure error
	var report *quickjs.Value
	_, err := promise.Then(
		func(value quickjs.Value) { report = new(value.Dup()) },
		func(thrown quickjs.Value) { failure = quickjs.ErrorFromValue(thrown) })
	for busy := true; busy && err == nil && failure == nil; {
		busy, err = advance(vm, idle)
	}
	if err = cmp.Or(failure, err); err != nil {
		return err
	}
	if report == nil {
		return errors.New("the script awaits a promise that nothing will settle")
	}
	_, err = report.Call(quickjs.UndefinedValue)
	return err
}

// advance runs the pending jobs or else a timer, and reports whether there was either.
func advance(vm *quickjs.VM, idle quickjs.Value) (bool, error) {
	if ran, err := vm.ExecutePendingJobs(); ran > 0 || err != nil {
		return true, err
	}
	result, err := idle.Call(quickjs.UndefinedValue)
	fired, _ := result.(bool)
	return fired, err
}

// program takes code out of a Markdown fence, and makes code that uses return
// at the top into a function body. Its lines keep their numbers.
func program(vm *quickjs.VM, code string) string {
	if fenced := regexp.MustCompile("(?s)^(\\s*)```\\w*(\r?\n.*)```\\s*$").FindStringSubmatch(code); fenced != nil {
		code = fenced[1] + fenced[2]
	}
	_, err := vm.Compile(code, quickjs.EvalGlobal|evalAsync)
	if err != nil && strings.Contains(err.Error(), "return not in a function") {
		return "(async () => {" + code + "\n})()"
	}
	return code
}

func describe(err error) Error {
	described := Error{Message: err.Error()}
	if thrown, ok := errors.AsType[*quickjs.Error](err); ok {
		if _, place, found := strings.Cut(thrown.Stack, "<eval>:"); found {
			_, _ = fmt.Sscanf(place, "%d", &described.Line) // The line stays unknown otherwise.
		}
	}
	switch described.Message {
	case "InternalError: out of memory", "null", "": // The engine throws null when it has no room for an error.
		described.Message = fmt.Sprintf("out of memory (the limit is %d MiB)", MaxMemoryBytes>>20)
	case "InternalError: stack overflow":
		described.Message = "stack overflow: the recursion or nesting is too deep"
	}
	if name, undefined := strings.CutPrefix(described.Message, "ReferenceError: '"); undefined {
		name, _, _ = strings.Cut(name, "'")
		described.Undefined = brief.Text(name, maxMessageBytes)
	}
	described.Cut = len(described.Message) > maxMessageBytes
	described.Message = brief.Text(described.Message, maxMessageBytes)
	return described
}
