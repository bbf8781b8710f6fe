package bothost

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/google/uuid"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/players"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/join"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/sandbox/pipe"
	"github.com/mcsteward/mcsteward/test/testkit"
	"github.com/mcsteward/mcsteward/wrapper"
	"github.com/mcsteward/mcsteward/wrapper/console"
)

const (
	alexID = "11111111-1111-4111-8111-111111111111"
	samID  = "22222222-2222-4222-8222-222222222222"
	alex   = `{"uuid":"` + alexID + `","name":"Alex","level":4}`
)

// fakeServer has Alex and Sam online, and notes every other command.
type fakeServer struct {
	mu       sync.Mutex
	state    wrapper.State
	changed  chan struct{}
	commands []string
	failure  error
}

func (s *fakeServer) Status() wrapper.Status {
	s.mu.Lock()
	defer s.mu.Unlock()
	return wrapper.Status{State: s.state}
}

func (s *fakeServer) Changed() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.changed
}

func (s *fakeServer) become(state wrapper.State) {
	s.mu.Lock()
	defer s.mu.Unlock()
	close(s.changed)
	s.state, s.changed = state, make(chan struct{})
}

func (s *fakeServer) Run(_ context.Context, command string, _ console.Options) (console.Reply, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if strings.HasSuffix(command, "list uuids") {
		return console.Reply{Lines: []string{"There are 2 of a max of 20 players online: Alex (" + alexID + "), Sam (" + samID + ")"}}, nil
	}
	s.commands = append(s.commands, command)
	return console.Reply{}, errors.Join(s.failure, console.CheckCommand(command))
}

func (s *fakeServer) take() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	commands := s.commands
	s.commands = nil
	return commands
}

type fixture struct {
	*Host
	t        *testing.T
	dir      string
	server   *fakeServer
	settings *Settings
}

func newFixture(t *testing.T, files map[string]string) fixture {
	f := fixture{t: t, dir: t.TempDir(), server: &fakeServer{state: wrapper.Running, changed: make(chan struct{})}, settings: &Settings{}}
	testkit.WriteFiles(t, f.dir, files)
	root, err := folder.Open(f.dir)
	testkit.Check(t, err)
	t.Cleanup(func() { root.Close() })
	f.Host = New(Config{
		Folder: root, Server: f.server, Players: players.NewDirectory(t.Context(), root, f.server, console.NewFeed(), nil),
		Address:  func() (string, error) { return "game.test:1", nil },
		Settings: func() Settings { return *f.settings },
		Access: PlayerAccess{
			Status: func() string { return "listening" },
			Token:  func() (string, error) { return "old-token", nil }, NewToken: func() (string, error) { return "new-token", nil },
		},
	})
	t.Cleanup(f.Close)
	return f
}

func (f fixture) prepare(name string) join.Options {
	f.t.Helper()
	options := join.Options{Dial: func(context.Context, string) (net.Conn, error) { return nil, net.ErrClosed }}
	testkit.Check(f.t, f.Prepare(f.t.Context(), name, &options))
	return options
}

func (f fixture) listed() string { return testkit.ReadFile(f.t, f.dir, whitelistFile) }

func stewardID() string { return join.OfflineProfile("Steward").UUID.String() }

func TestTheOwnersWhitelistComesBackByteForByte(t *testing.T) {
	for _, original := range []string{
		"[]", "[ ]\n", "[" + alex + "]",
		"[\n  {\n    \"uuid\": \"" + alexID + "\",\n    \"name\": \"Alex\"\n  },\n  {\n    \"name\": \"a, ]é\",\n    \"note\": [1]\n  }\n]",
		"\uFEFF[\r\n\t" + alex + ",\r\n\t" + alex + "\r\n]\r\n",
	} {
		f := newFixture(t, map[string]string{"server.properties": "white-list=true", whitelistFile: original})
		testkit.Check(t, os.Chmod(filepath.Join(f.dir, whitelistFile), 0o600))
		f.prepare("Steward")
		f.prepare("Steward")
		f.prepare("Second")
		if list, err := parseList(strings.TrimPrefix(f.listed(), "\uFEFF")); err != nil || list.add(join.OfflineProfile("Steward")) {
			t.Errorf("%v in %s", err, f.listed())
		}
		f.Removed("Steward")
		testkit.Lacks(t, f.listed(), "Steward")
		testkit.Contains(t, f.listed(), "Second")
		f.Removed("Second")
		info, _ := os.Stat(filepath.Join(f.dir, whitelistFile))
		if reloads := f.server.take(); f.listed() != original || len(reloads) != 4 || info.Mode().Perm() != 0o600 {
			t.Errorf("%q became %q with mode %v, after %q", original, f.listed(), info.Mode(), reloads)
		}
	}
}

func TestWhitelistsThatAreLeftAlone(t *testing.T) {
	for name, test := range map[string]struct{ properties, list, failure string }{
		"switched off":             {"white-list=false", "[]", ""},
		"the owner listed the bot": {"white-list=true", `[{"uuid":"` + stewardID() + `","name":"Steward"}]`, ""},
		"damaged":                  {"white-list=true", "[" + alex + ",", "left alone"},
		"not a list":               {"white-list=true", alex, "left alone"},
	} {
		f := newFixture(t, map[string]string{"server.properties": test.properties, whitelistFile: test.list})
		err := f.Prepare(t.Context(), "Steward", &join.Options{})
		f.Removed("Steward")
		if !strings.Contains(fmt.Sprint(err), test.failure) || (err == nil) != (test.failure == "") || f.listed() != test.list || f.server.take() != nil {
			t.Errorf("%s: %v, and the list is %s", name, err, f.listed())
		}
	}
}

func TestAnEntryThatACrashLeftIsRemoved(t *testing.T) {
	f := newFixture(t, map[string]string{"server.properties": "white-list=true"})
	f.prepare("Steward")
	testkit.Contains(t, f.listed(), stewardID())
	f.server.become(wrapper.Stopped)
	f.server.take()
	New(f.config).Close()
	if f.listed() != "[]" || f.server.take() != nil {
		t.Errorf("the list is %s", f.listed())
	}
}

func TestAFailedReloadIsRepeated(t *testing.T) {
	f := newFixture(t, map[string]string{"server.properties": "white-list=true"})
	f.server.failure = console.ErrNoAnswer
	testkit.Fails(t, f.Prepare(t.Context(), "Steward", &join.Options{}), "whitelist", "did not answer")
	f.server.failure = nil
	if f.prepare("Steward"); len(f.server.take()) != 2 {
		t.Error("the server never read the entry")
	}
}

func TestNoReloadThrowsAPlayerOut(t *testing.T) {
	f := newFixture(t, map[string]string{"server.properties": "white-list=true\nenforce-whitelist=true", whitelistFile: `[{"uuid":"` + samID + `"}]`})
	testkit.Fails(t, f.Prepare(t.Context(), "Steward", &join.Options{}), "would kick Alex")
	if commands := f.server.take(); commands != nil {
		t.Errorf("sent %q", commands)
	}
}

func TestAJoinWaitsForAStartAndShunsAStoppedServersPort(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, nil)
		f.server.become(wrapper.Starting)
		outcome := make(chan error, 1)
		go func() { outcome <- f.Prepare(t.Context(), "Steward", &join.Options{}) }()
		if synctest.Wait(); len(outcome) > 0 {
			t.Fatal("did not wait")
		}
		f.server.become(wrapper.Failed)
		err := <-outcome
		if _, transient := errors.AsType[net.Error](err); !transient || !strings.Contains(err.Error(), "not running (failed)") {
			t.Errorf("got %v", err)
		}
	})
}

func TestVouchingFollowsTheSettingsAtEachStart(t *testing.T) {
	f := newFixture(t, nil)
	vouch := func() error {
		_, err := f.prepare("Steward").Vouch(join.OfflineProfile("Steward"), "1")
		return f.Explain("Steward", err)
	}
	if properties := f.JVMProperties(); properties != nil {
		t.Errorf("with vouching off, the JVM gets %v", properties)
	}
	testkit.Fails(t, vouch(), "bots.vouch: true")
	*f.settings = Settings{Vouch: true, SessionServer: "http://127.0.0.1:1"}
	testkit.Fails(t, vouch(), "restart it")
	if properties := f.JVMProperties(); len(properties) != 4 || vouch() != nil {
		t.Errorf("the JVM gets %v, and a bot %v", properties, vouch())
	}
	f.settings.Vouch = false
	testkit.Fails(t, vouch(), "bots.vouch: true")
}

func TestForwardingComesFromTheServersOwnFiles(t *testing.T) {
	for want, files := range map[join.Forwarding]map[string]string{
		{}:                        {paperFile: "proxies:\n  velocity: {enabled: false, secret: unused}", spigotFile: "settings: {bungeecord: false}"},
		{VelocitySecret: "0123"}:  {paperFile: "\uFEFF_version: 30\r\nproxies:\r\n  velocity:\r\n    enabled: true\r\n    secret: 0123\r\n"},
		{VelocitySecret: "forge"}: {forgeFile: "[forwarding]\nmode = \"MODERN\"\nsecret = \"forge\"\n"},
		{VelocitySecret: "mod"}:   {fabricFile: "hackOnlineMode = true\nsecret = \"mod\"\n"},
		{BungeeCord: true, BungeeGuardToken: "one"}: {spigotFile: "settings:\n  bungeecord: true", bungeeGuardFile: "allowed-tokens: [one, two]"},
	} {
		if got := newFixture(t, files).prepare("Steward").Forwarding; got != want {
			t.Errorf("got %+v, not %+v", got, want)
		}
	}
	t.Setenv("PAPER_VELOCITY_SECRET", "from the environment")
	if got := newFixture(t, map[string]string{paperFile: "proxies: {velocity: {enabled: true}}"}).prepare("Steward").Forwarding; got.VelocitySecret != "from the environment" {
		t.Errorf("got %+v", got)
	}
	err := newFixture(t, map[string]string{bungeeGuardFile: "allowed-tokens: s3cret"}).Prepare(t.Context(), "Steward", &join.Options{})
	testkit.Fails(t, err, bungeeGuardFile)
	testkit.Lacks(t, err.Error(), "s3cret")
}

func TestProxyProtocolHeader(t *testing.T) {
	near, far := pipe.New()
	options := join.Options{Dial: func(context.Context, string) (net.Conn, error) { return near, nil }}
	testkit.Check(t, newFixture(t, map[string]string{paperFile: "proxies: {proxy-protocol: true}"}).Prepare(t.Context(), "Steward", &options))
	_, err := options.Open(t.Context(), options.Address)
	testkit.Check(t, err)
	header, _ := bufio.NewReader(far).ReadString('\n')
	testkit.Contains(t, header, "PROXY TCP4 127.0.0.1 127.0.0.1 ", "\r\n")
}

func TestBotsWordsStayText(t *testing.T) {
	f := newFixture(t, nil)
	const words = `@a "}],"click_event":{"action":"run_command"} \ é😀`
	testkit.Check(t, f.Say(t.Context(), "Steward", words))
	document, toAll := strings.CutPrefix(f.server.take()[0], "tellraw @a ")
	if text, err := proto.TextFromJSON(document); !toAll || err != nil || text.String() != "<Steward> "+words {
		t.Errorf("sent %s", document)
	}
}

func TestOnlyAnOperatorOnOurOnlineServerIsAnswered(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		// Sam's name is on the list, but under somebody else's UUID.
		f := newFixture(t, map[string]string{"ops.json": "[" + alex + `,{"uuid":"` + uuid.NewString() + `","name":"Sam"}]`})
		whisper := func(sender, text string) (consumed bool, sent string) {
			consumed = f.Whispered("Steward", uuid.MustParse(sender), text)
			synctest.Wait()
			return consumed, strings.Join(f.server.take(), "\n")
		}
		options := f.prepare("Steward")
		if consumed, sent := whisper(alexID, "mcp token"); consumed || sent != "" {
			t.Errorf("in offline mode, sent %s", sent)
		}
		f.setConnection("Steward", connection{verified: true})
		for text, want := range map[string]string{"mcp status": "listening", " MCP  token ": "old-token", "mcp newtoken": "new-token"} {
			if consumed, sent := whisper(alexID, text); !consumed || !strings.HasPrefix(sent, "tellraw Alex {") || !strings.Contains(sent, want) {
				t.Errorf("%q: sent %s", text, sent)
			}
		}
		for _, attempt := range [][2]string{{samID, "mcp token"}, {uuid.Nil.String(), "mcp token"}, {alexID, "mcp token owner"}, {alexID, "mcp reload"}} {
			if _, sent := whisper(attempt[0], attempt[1]); sent != "" {
				t.Errorf("%q: sent %s", attempt, sent)
			}
		}
		_, _ = options.Open(t.Context(), "elsewhere.test:1") // A transfer; only the attempt matters.
		if _, sent := whisper(alexID, "mcp newtoken"); sent != "" || f.Say(t.Context(), "Steward", "hi") == nil {
			t.Errorf("from another server, sent %s", sent)
		}
	})
}

func TestRefusalsGetARemedy(t *testing.T) {
	f := newFixture(t, nil)
	kick := func(key string) error {
		return &join.KickError{Reason: proto.Translate("multiplayer.disconnect." + key)}
	}
	for want, err := range map[string]error{
		"pardon Steward": kick("banned"), "max-players": kick("server_full"), stewardID(): kick("not_whitelisted"),
		"bots.sessionServer": kick("unverified_username"), "bots.transferHosts": join.ErrTransferRefused, "bots.tryUnknownRelease": join.ErrUnknownRelease,
	} {
		if got := f.Explain("Steward", err); !errors.Is(got, err) || !strings.Contains(got.Error(), want) {
			t.Errorf("got %v", got)
		}
	}
}

func TestSpawnProtectionIsNamedOnlyWhereItApplies(t *testing.T) {
	spawn := cube.Pos{X: 100, Y: 64, Z: -100}
	blamed := func(files map[string]string, dimension string, dx, dz int) bool {
		return newFixture(t, files).ExplainRefusal("Steward", dimension, spawn.Offset(dx, -90, dz), spawn) != ""
	}
	ops := map[string]string{"ops.json": "[" + alex + "]"}
	got := []bool{
		blamed(ops, "overworld", 16, -16), blamed(ops, "overworld", 0, -17), blamed(ops, "the_nether", 0, 0),
		blamed(map[string]string{"ops.json": "[]"}, "overworld", 0, 0),
		blamed(map[string]string{"ops.json": ops["ops.json"], "server.properties": "spawn-protection=0"}, "overworld", 0, 0),
		blamed(map[string]string{"ops.json": `[{"name":"Steward"}]`}, "overworld", 0, 0),
	}
	if !slices.Equal(got, []bool{true, false, false, false, false, false}) {
		t.Errorf("got %v", got)
	}
}
