package app_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/app"
	"github.com/mcsteward/mcsteward/app/config"
	"github.com/mcsteward/mcsteward/app/control"
	"github.com/mcsteward/mcsteward/botkit"
	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/certs"
	"github.com/mcsteward/mcsteward/internal/event"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/remote"
	"github.com/mcsteward/mcsteward/mcp/tool"
	"github.com/mcsteward/mcsteward/sandbox"
	"github.com/mcsteward/mcsteward/test/testkit"
	"github.com/mcsteward/mcsteward/wrapper/launch"
)

const token = "the-token-of-this-test"

// TestMain lets the test program be the game server too.
func TestMain(m *testing.M) {
	if !slices.Equal(os.Args[1:], []string{"sandbox"}) {
		m.Run()
	} else if err := sandbox.Run(context.Background(), sandbox.Options{Dir: ".", Input: os.Stdin, Output: os.Stdout}); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

// start serves an instance within this process until the test ends.
func start(t *testing.T, tools string, extra ...tool.Tool) (*remote.Link, <-chan event.Kind) {
	dir := t.TempDir()
	testkit.WriteFiles(t, dir, map[string]string{
		".mcsteward/config.yml": "port: 0\nbackups: {every: 0}\naccess: {owner: {token: " + token + ", preset: owner, tools: {" + tools + "}}}\n",
		"server.properties":     "server-ip=127.0.0.1\nserver-port=0\nonline-mode=false\nlevel-type=minecraft:flat\n",
	})
	in, err := app.Open(app.Options{Dir: dir, Extra: extra})
	testkit.Check(t, err)
	t.Cleanup(in.Close)
	kinds, events := make(chan event.Kind, 100), in.Events().Subscribe(t.Context())
	go func() {
		for _, happened := range events {
			kinds <- happened.Kind()
		}
	}()
	self, err := os.Executable()
	testkit.Check(t, err)
	testkit.Check(t, in.SuperviseCommand(func(context.Context) (launch.Command, error) {
		return launch.Command{Args: []string{self, "sandbox"}}, nil
	}))
	nothing, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	testkit.Check(t, err)
	signals, served := make(chan os.Signal, 1), make(chan error)
	go func() { served <- in.Serve(app.Terminal{In: nothing, Out: nothing, Signals: signals}) }()
	t.Cleanup(func() {
		signals <- os.Interrupt
		testkit.Check(t, testkit.Receive(t, "the instance to end", served))
	})
	expect(t, kinds, "started")
	url, err := control.Ask(config.StateDir(dir), "url")
	testkit.Check(t, err)
	link := remote.LinkTo(func() (remote.Target, error) {
		return remote.Target{URL: url, Token: token, CA: filepath.Join(config.StateDir(dir), certs.CAFile)}, nil
	}, remote.Events{})
	t.Cleanup(link.Close)
	return link, kinds
}

func expect(t *testing.T, kinds <-chan event.Kind, want event.Kind) {
	t.Helper()
	for testkit.Receive(t, string(want), kinds) != want {
		continue
	}
}

func call(t *testing.T, link *remote.Link, name, args string) string {
	t.Helper()
	result, err := link.Invoke(t.Context(), name, json.RawMessage(args), func(tool.Progress) {})
	testkit.Check(t, err)
	return result.Text
}

type greetOptions struct {
	Greeting string `yaml:"greeting"`
}

func (*greetOptions) Apply(*access.Profile, bool) error { return nil }

func TestAnAddedToolHasOptionsAndReachesTheConsoleAndTheBots(t *testing.T) {
	spec := tool.Spec{Name: "greet", Description: "Greet.", Options: func() access.Options { return &greetOptions{} }}
	link, _ := start(t, "greet: {greeting: Welcome}", tool.Define(spec, func(ctx context.Context, call *tool.Call, _ tool.NoArgs) (tool.Result, error) {
		bot, caller, err := call.UseBot("")
		if err != nil {
			return tool.Result{}, err
		}
		job, err := bot.Start(caller, botkit.Work{Name: "wait", Run: func(ctx context.Context, job *botkit.Job) (string, error) {
			_, err := job.Act(ctx, func(a *action.Actor) error { return a.Wait(1) })
			return "", err
		}})
		if err == nil {
			err = job.Wait(ctx).Err
		}
		if err != nil {
			return tool.Result{}, err
		}
		return call.Command(ctx, "execute as "+bot.Name()+" run say "+tool.OptionsOf[greetOptions](call, "greet").Greeting)
	}))
	call(t, link, "greet", "{}")
	testkit.Contains(t, call(t, link, "server_logs", `{"since":"1h","waitFor":"Welcome"}`), "[Steward] Welcome")
}

func TestWhatHappensComesAsEventsAndJobsAreListed(t *testing.T) {
	link, kinds := start(t, "")
	call(t, link, "jump", "{}")
	expect(t, kinds, "joined")
	call(t, link, "backup_create", "{}")
	expect(t, kinds, "backup_made")
	testkit.Contains(t, strings.ToLower(call(t, link, "job_status", "{}")), "(backup) finished")
	call(t, link, "remove_bot", `{"name":"Steward"}`)
	expect(t, kinds, "left")
	call(t, link, "server_control", `{"action":"stop"}`)
	expect(t, kinds, "stopped")
}
