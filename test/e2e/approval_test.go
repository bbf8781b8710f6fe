package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

// requestIn returns the id in the answer to a call that waits for approval.
func requestIn(t testing.TB, answer string) string {
	t.Helper()
	found := regexp.MustCompile(`mcsteward approve (\d+)`).FindStringSubmatch(answer)
	if found == nil {
		t.Fatalf("no request waits: %s", answer)
	}
	return found[1]
}

// approve answers the request that a call's error names, and returns what the owner was shown, then the result.
func (s *steward) approve(t testing.TB, answer string) string {
	t.Helper()
	return s.cli("approve", requestIn(t, answer))
}

func consoleLine(command string) args { return args{"command": command} }

const flatOffline = "level-type=minecraft:flat\nonline-mode=false"

func TestOwnerAnswersInTheShellAndAtTheConsole(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, serverFolder(t, "", flatOffline))
	admin, owner := s.as("admin"), s.as("owner")
	testkit.Contains(t, s.cli("approve"), "No request is waiting")

	waits := admin.fails("server_command", consoleLine("op Alex"), "needs the owner's approval", "job_status")
	id := requestIn(t, waits)
	if again := requestIn(t, admin.fails("server_command", consoleLine("/op Alex"))); again != id {
		t.Errorf("the same command made the requests %s and %s", id, again)
	}
	s.await(`Request ` + id + `: the profile admin asks to run a console command`)
	admin.call("job_status", args{"job": id}, "waits for the owner's approval")
	testkit.Contains(t, s.cli("approve"), "profile admin", "  | op Alex\n")
	testkit.Contains(t, s.cli("status"), "1 waiting")
	testkit.Lacks(t, testkit.ReadFile(t, s.dir, "logs", "latest.log"), "operator")

	testkit.Contains(t, s.approve(t, waits), "  | op Alex\n", "a server operator")
	admin.call("job_status", args{"job": id}, "finished", "a server operator")
	testkit.Contains(t, finish(t, command(t, s.dir, "approve", id)).stderr, "no request "+id)
	// An approval counts once.
	second := requestIn(t, admin.fails("server_command", consoleLine("op Alex")))
	s.cli("deny", second)
	admin.call("job_status", args{"job": second, "wait": 30}, "denied")

	owner.call("server_command", consoleLine("summon cow 0 -60 0"))
	sweep := requestIn(t, owner.fails("server_command", consoleLine("kill @e"), "cannot be undone"))
	admin.fails("job_status", args{"job": sweep}, "no job")
	owner.call("server_command", consoleLine("execute if entity @e[type=cow]"), "Test passed")
	s.typeLine("mcp approve " + sweep)
	owner.call("job_status", args{"job": sweep, "wait": 30}, "Killed")

	testkit.Contains(t, s.cli("audit", "--profile", "admin", "--since", "1h"),
		`admin server_command command="op Alex": waiting, request `+id, "(approval): approved, request "+id,
		`(approved call) command="op Alex": ok`, "denied, request "+second)
	testkit.Lacks(t, admin.call("audit_log", args{"profile": "owner"}, "kill @e"), "op Alex")
	s.as("observer").fails("audit_log", nil, "not allowed")
}

func TestNoTokenScriptOrBotCanApprove(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, serverFolder(t,
		profile("open", `preset: owner, tools: {server_command: {commandWhitelist: ["*"]}, fs_write: {unsafeWrites: true}}`)+
			profile("watched", `preset: player, ask: [jump]`), flatOffline))
	admin, open := s.as("admin"), s.as("open")
	id := requestIn(t, admin.fails("server_command", consoleLine("op Mallory")))

	_, _ = open.try("server_command", consoleLine("mcp approve "+id))
	open.call("server_command", consoleLine("say mcp approve "+id))
	open.call("send_chat", args{"message": "mcp approve " + id})
	open.fails("fs_read", args{"path": ".mcsteward/approvals/" + id + ".json"})
	open.fails("run_code", args{"code": `job_status(` + id + `)`}, "not defined")
	s.as("owner").fails("send_chat", args{"message": "/op Mallory"}, "needs the owner's approval")

	watched := s.as("watched")
	watched.fails("run_code", args{"code": "jump()"}, "cannot be asked for from a script")
	testkit.Contains(t, s.approve(t, watched.fails("jump", nil)), "asks to use jump", "Approved and done")

	admin.call("job_status", args{"job": id}, "waits for the owner's approval")
	testkit.Lacks(t, testkit.ReadFile(t, s.dir, "logs", "latest.log"), "operator")
}

func TestRequestsSurviveARestartButNotTheirTokenOrTheHour(t *testing.T) {
	t.Parallel()
	dir := serverFolder(t, profile("moderator", "preset: admin, ask: [server_control]"), flatOffline)
	s := startSandbox(t, dir)
	kept := s.as("admin").fails("server_command", consoleLine("op Alex"))
	old := requestIn(t, s.as("admin").fails("server_command", consoleLine("op Old")))
	revoked := requestIn(t, s.as("moderator").fails("server_control", args{"action": "kill"}))
	testkit.Contains(t, s.cli("approve"), `  | server_control action="kill"`)
	s.cli("token", "new", "moderator")
	testkit.Eventually(t, "the request to lapse", func() bool { return !strings.Contains(s.cli("approve"), revoked) })
	s.stop()

	name := ".mcsteward/approvals/" + old + ".json"
	aged := regexp.MustCompile(`"created":"[^"]*"`).ReplaceAllString(testkit.ReadFile(t, dir, name), `"created":"2020-01-01T00:00:00Z"`)
	testkit.WriteFiles(t, dir, map[string]string{name: aged, ".mcsteward/approvals/123.json": "{"})
	s = startSandbox(t, dir)
	testkit.Contains(t, finish(t, command(t, dir, "approve", old)).stderr, "no request")
	testkit.Contains(t, s.approve(t, kept), "a server operator")
	s.as("admin").call("job_status", args{"job": requestIn(t, kept)}, "a server operator")
	testkit.Contains(t, s.cli("audit"), "lapsed, request "+old, "lapsed, request "+revoked)
}

func TestRequestsAreBoundedAndShownAsTheyAre(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, serverFolder(t, "", flatOffline))
	admin := s.as("admin")
	hidden := requestIn(t, admin.fails("server_command", consoleLine("tag \u202eAlex"+strings.Repeat(" ", 200)+"add password=hunter2hunter2")))
	// This console is a pipe, which may be logged.
	s.await(`This is not all of it`)
	s.typeLine("mcp approve " + hidden)
	s.await(`cannot show all of request`)
	testkit.Lacks(t, s.output.String(), "hunter2")
	testkit.Contains(t, s.cli("approve"), `  | tag \u{202e}Alex [200 blanks] add password=hunter2hunter2`)
	testkit.Lacks(t, s.cli("audit"), "hunter2")

	for i := range 19 {
		admin.fails("server_command", consoleLine(fmt.Sprint("op Player", i)), "mcsteward approve")
	}
	admin.fails("server_command", consoleLine("op OneMore"), "20 requests waiting")
	s.as("owner").fails("server_command", consoleLine("op OneMore"), "mcsteward approve")
	admin.call("job_status", args{"job": hidden, "cancel": true}, "withdrawn")
	admin.fails("server_command", consoleLine("op OneMore"), "mcsteward approve")
}

func TestAuditLogIsMadeAgainAfterItIsDeletedOrEmptied(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, serverFolder(t, "", flatOffline))
	admin, path := s.as("admin"), filepath.Join(s.dir, ".mcsteward", "audit.jsonl")
	for _, damage := range []func() error{
		func() error { return os.Remove(path) },
		func() error { return os.Rename(path, path+".old") },
		func() error { return os.Truncate(path, 0) },
	} {
		admin.call("fs_list", nil)
		testkit.Check(t, damage())
		admin.call("players_list", nil)
		if log := testkit.ReadFile(t, path); strings.Count(log, "\n") != 1 || !strings.HasPrefix(log, "{") || !strings.Contains(log, "players_list") {
			t.Errorf("the log holds %q", log)
		}
	}
}

func TestBotsAndScriptsShowNoSecret(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, serverFolder(t, "", flatOffline))
	owner := s.as("owner")
	owner.call("send_chat", args{"message": "my token: abcd1234"}, "Sent.")
	owner.call("server_command", consoleLine("say Cannot reach jdbc:mysql://db/x?password=hunter2 from 192.0.2.7"))
	testkit.Lacks(t, owner.awaitText("read_chat", nil, "Cannot reach"), "hunter2", "192.0.2.7")
	// A script could spell out what it reads in a way that no masker knows.
	spelled := owner.call("run_code", args{"code": `return read_chat().messages.map(m => m.text.split("").join("_"))`}, "C_a_n_n_o_t")
	testkit.Lacks(t, spelled, "h_u_n_t_e_r")
	testkit.Lacks(t, owner.call("run_code", args{"code": `log("mysql://a:hunter" + "2@db"); return "db-password: hunter" + 2`}, "<masked-secret>"), "hunter2")
}

func TestAPasswordInACommandReachesNoReader(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, serverFolder(t, profile("accounts", `preset: admin, tools: {server_command: {commandAllow: [authme]}}`), flatOffline))
	testkit.Lacks(t, s.as("accounts").fails("server_command", consoleLine("authme register Bob hunter2"), "<--[HERE]"), "hunter2")
	s.await(`accounts ran: authme <hidden>`)
	testkit.Lacks(t, s.as("observer").awaitText("server_logs", nil, "<--[HERE]"), "hunter2")
}
