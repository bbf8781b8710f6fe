package bottest

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/script"
	"github.com/mcsteward/mcsteward/mcp/audit"
	"github.com/mcsteward/mcsteward/mcp/dispatch"
	"github.com/mcsteward/mcsteward/mcp/tool"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// Main is the TestMain of a package whose tests use run_code, since the test
// program then has to be the script engine too.
func Main(m *testing.M) {
	if !slices.Equal(os.Args[1:], []string{script.ChildArgument}) {
		m.Run()
	} else if script.Serve() != nil {
		os.Exit(1)
	}
}

// XYZ returns a tool's arguments for pos, with more members if there are any, such as `"item":"dirt"`.
func XYZ(pos cube.Pos, more ...string) string {
	args := fmt.Sprintf(`{"x":%d,"y":%d,"z":%d`, pos.X, pos.Y, pos.Z)
	for _, member := range more {
		args += "," + member
	}
	return args + "}"
}

// Invoke calls a tool once, as Profile. args is a JSON object, or empty. onProgress may be nil.
func (r *Rig) Invoke(ctx context.Context, name, args string, onProgress func(message string)) (tool.Result, error) {
	request := dispatch.Request{Tool: name, Args: json.RawMessage(args), Via: audit.ViaCall}
	if onProgress != nil {
		request.OnProgress = func(progress tool.Progress) { onProgress(progress.Message) }
	}
	return r.tools.LocalCaller(r.Profile).Invoke(ctx, request)
}

// InvokeVia calls a tool without arguments, as something other than a client's call does.
func (r *Rig) InvokeVia(via audit.Via, name string) (tool.Result, error) {
	return r.tools.LocalCaller(r.Profile).Invoke(r.t.Context(), dispatch.Request{Tool: name, Via: via})
}

// AllowCommands lets Profile use the console, with that whitelist.
func (r *Rig) AllowCommands(whitelist ...string) {
	r.Profile.Console, r.Profile.Commands.Whitelist = true, whitelist
}

// Try calls a tool. If that leaves a job running, it waits for the job, as a client would.
func (r *Rig) Try(name, args string) (string, error) {
	result, err := r.Invoke(r.t.Context(), name, args, nil)
	var id int
	if _, unfinished := fmt.Sscanf(result.Text, "Job %d", &id); unfinished != nil || name == "script_status" {
		return result.Text, err
	}
	job, err := r.Fleet.Job(r.Caller(), id)
	if err != nil {
		return "", err
	}
	status := job.Wait(r.t.Context())
	if status.Err != nil {
		return "", fmt.Errorf("%w\n%v", status.Err, status.Report)
	}
	return fmt.Sprintf("%s\n%v", status.Result, status.Report), nil
}

// Call is Try for a tool that must succeed, with a text that holds each part.
func (r *Rig) Call(name, args string, parts ...string) string {
	r.t.Helper()
	text, err := r.Try(name, args)
	if err != nil {
		r.t.Fatalf("%s %s: %v", name, args, err)
	}
	testkit.Contains(r.t, text, parts...)
	return text
}

// Fails is Try for a tool that must fail, with a message that holds each part.
func (r *Rig) Fails(name, args string, parts ...string) error {
	r.t.Helper()
	text, err := r.Try(name, args)
	if err == nil {
		r.t.Fatalf("%s %s succeeded: %s", name, args, text)
	}
	testkit.Contains(r.t, err.Error(), parts...)
	return err
}

// Code returns run_code's arguments for a script.
func Code(format string, values ...any) string {
	code, _ := json.Marshal(fmt.Sprintf(format, values...)) // Strings always marshal.
	return `{"code":` + string(code) + "}"
}
