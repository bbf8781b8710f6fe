package script

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestMain(m *testing.M) {
	if slices.Equal(os.Args[1:], []string{ChildArgument}) {
		if Serve() != nil {
			os.Exit(1)
		}
		return
	}
	m.Run()
}

// echoing returns a script whose function echo_args returns its arguments, and whose function fail fails.
func echoing(code string, log *[]string) Script {
	return Script{
		Code:      code,
		Functions: []Function{{Name: "echo_args", Params: []string{"x", "y", "z", "item"}}, {Name: "fail"}},
		Call: func(_ context.Context, name string, args json.RawMessage) (json.RawMessage, error) {
			if name == "fail" {
				return nil, errors.New("no path")
			}
			return args, nil
		},
		Log: func(line string) { *log = append(*log, line) },
	}
}

func TestValues(t *testing.T) {
	for code, want := range map[string]string{
		"1 + 1":                                 `2`,
		"let a = 1":                             ``,
		"if (true) return 'early'\n2":           `"early"`,
		"return 1 // comment":                   `1`,
		"\ufeffconst a = 'é😀';\r\na":            `"é😀"`,
		"await echo_args(1)":                    `{"x":1}`,
		"async function f() { return 3 }\nf()":  `3`,
		"echoArgs(1, 2, 3, 'dirt')":             `{"x":1,"y":2,"z":3,"item":"dirt"}`,
		"echo_args({x: 1, y: 2, z: 3}, 'dirt')": `{"x":1,"y":2,"z":3,"item":"dirt"}`,
		"echo_args(echo_args(1, 2, 3, 'dirt'))": `{"x":1,"y":2,"z":3}`,
		"echo_args(1, undefined, 3)":            `{"x":1,"z":3}`,
		"echo_args({...echo_args({x: 1, name: 'a'}), item: 'b', typo: 1})":                     `{"x":1,"item":"b","typo":1}`,
		"const a = []; (async () => { for (let i = 0; i < 50; i++) await 0; a.push(1) })(); a": `[1]`,
		"echo_args([1, 2, 3], 'dirt')":                      `{"x":1,"y":2,"z":3,"item":"dirt"}`,
		"```js\nreturn 5\n```\n":                            `5`,
		"await new Promise(done => setTimeout(done, 1, 6))": `6`,
		"const a = []; setTimeout(() => a.push(2), 200); setTimeout(() => a.push(1)); clearTimeout(setTimeout(fail)); a": `[1,2]`,
		"echo_args(NaN)":                                     `{"x":null}`,
		"try { fail() } catch (e) { e.message }":             `"no path"`,
		"[new Map([['a', 1]]), new Set([2]), 3n]":            `[{"a":1},[2],"3"]`,
		"const log = 5, sleep = 6; log + sleep":              `11`,
		"JSON.stringify = null; echo_args(1).x":              `1`,
		"(function f(n) { return n && 1 + f(n - 1) })(1000)": `1000`,
		"['std', 'os', 'require', 'process', 'fetch', 'ask', 'scriptArgs'].filter(name => name in globalThis)": `[]`,
	} {
		got, err := echoing(code, nil).Run(t.Context())
		if err != nil || string(got) != want {
			t.Errorf("%q = %s, %v; want %s", code, got, err, want)
		}
	}
}

func TestLog(t *testing.T) {
	var log []string
	_, err := echoing(`console.log("a", 1, {b: [2]}, null, undefined); sleep(1); log(new Error("c")); throw 1`, &log).Run(t.Context())
	if want := []string{`a 1 {"b":[2]} null undefined`, "Error: c"}; err == nil || !slices.Equal(log, want) {
		t.Errorf("logged %q, %v; want %q and an error", log, err, want)
	}
}

func TestFailuresNameTheirCauseAndLine(t *testing.T) {
	if testing.Short() {
		t.Skip("under the race detector the engine meets its time limit before its limits of size")
	}
	for code, want := range map[string]string{
		"1\n2 +* 3":                                        "line 2: SyntaxError",
		"return 1\n\n2 +* 3":                               "line 3: SyntaxError",
		"\n\nmissing()":                                    "line 3: ReferenceError: 'missing' is not defined",
		"function f() {\n fail()\n}\nf()":                  "line 2: Error: no path",
		"await 1\nreturn null.x":                           "line 2: TypeError",
		"\nfail(1)":                                        "line 2: TypeError: fail: too many arguments",
		"setTimeout(() => {\nfail() })":                    "line 2: Error: no path",
		"sleep('long')":                                    "line 1: TypeError: sleep takes",
		"const a = {}; a.a = a; a":                         "circular",
		"throw 'plain'":                                    "plain",
		"await new Promise(() => {})":                      "nothing will settle",
		"await import('os')":                               "could not load module",
		"function f() { f() }\nf()":                        "line 1: stack overflow",
		"JSON.parse('['.repeat(1e6))":                      "stack overflow",
		"new ArrayBuffer(2e9)":                             "out of memory",
		"let a = []; for (;;) a.push(new Uint8Array(1e6))": "out of memory",
		"'a'.repeat(2e6)":                                  "over 1 MiB",
		"for (;;) log('a'.repeat(1e5))":                    "logged more than 1 MiB",
		strings.Repeat(" ", MaxCodeBytes+1):                "the limit is",
	} {
		_, err := echoing(code, new([]string)).Run(t.Context())
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: error %v, want %q", code, err, want)
		}
	}
}

func TestEndlessWorkIsEnded(t *testing.T) {
	for _, code := range []string{
		"for (;;) try { while (true); } catch {}",
		"const spin = () => Promise.resolve().then(spin); await spin()",
		"Array.prototype.indexOf.call({length: 2 ** 50}, 1)", // The engine cannot be interrupted in here.
	} {
		script := echoing(code, nil)
		script.maxBusy = 100 * time.Millisecond
		if _, err := script.Run(t.Context()); err == nil || !strings.Contains(err.Error(), "endless loop") {
			t.Errorf("%q: error %v", code, err)
		}
	}
}

func TestCancellingCannotBeCaught(t *testing.T) {
	for _, rest := range []string{"for (;;);", "sleep(1e15)", "for (;;) try { fail() } catch {}"} {
		ctx, cancel := context.WithCancelCause(t.Context())
		stopped := errors.New("stopped")
		script := echoing("log('running');"+rest, nil)
		script.Log = func(string) { cancel(stopped) }
		if _, err := script.Run(ctx); !errors.Is(err, stopped) {
			t.Errorf("%q: error %v", rest, err)
		}
	}
}

func BenchmarkRun(b *testing.B) {
	for _, calls := range []int{0, 1000, 10_000} {
		b.Run(fmt.Sprint(calls, " calls"), func(b *testing.B) {
			script := echoing(fmt.Sprintf("for (let i = 0; i < %d; i++) echo_args(i, 2, 3)", calls), nil)
			for b.Loop() {
				if _, err := script.Run(b.Context()); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestScriptWithNoFunctions(t *testing.T) {
	if got, err := (Script{Code: "6 * 7"}).Run(t.Context()); err != nil || string(got) != "42" {
		t.Errorf("got %s, %v", got, err)
	}
}
