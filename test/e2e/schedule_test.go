package e2e

import (
	"regexp"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestTheOwnersScheduleNeedsNoApprovalAndLeavesAStoppedServerAlone(t *testing.T) {
	t.Parallel()
	const nightly = "timezone: Asia/Tokyo\nschedule:\n  - {name: nightly, at: \"0 4 * * *\", tool: server_control, args: {action: restart, warn: 5m}}\n"
	s := startSandbox(t, serverFolder(t, nightly+`  - {name: promote, at: "@every 1s", tool: server_command, args: {command: op alex}}`+"\n", flatOffline))
	owner, admin := s.as("owner"), s.as("admin")
	s.await("Made alex a server operator")
	owner.call("schedule_list", nil, "nightly (in config.yml)", "04:00 JST", "op alex")
	testkit.Lacks(t, admin.call("schedule_list", nil, "promote"), "alex")
	owner.fails("schedule_set", args{"name": "nightly", "remove": true}, "only the owner")
	testkit.Contains(t, s.cli("status"), "nightly runs next at")

	for entry, problem := range map[string]string{
		`tool: server_contrl`: "server_control",
		`tool: server_control, args: {action: restart, warn: soon}`: "not a length of time",
		`tool: server_control, args: {action: kill, warn: 1m}`:      "go with stop and restart",
	} {
		refused := s.reloadWith(settings(nightly + "  - {name: b, at: \"@daily\", " + entry + "}\n"))
		testkit.Contains(t, refused.stdout+refused.stderr, "schedule entry 2", problem)
	}

	owner.call("server_control", args{"action": "stop"})
	s.reloadWith(settings("schedule:\n  - {name: again, at: \"@every 1s\", tool: server_control, args: {action: restart}}\n"))
	owner.awaitText("schedule_list", nil, "a scheduled restart leaves it so")
	testkit.Contains(t, s.cli("audit"), "(schedule) server_command")
}

func TestATokensEntryHasItsRightsSurvivesARestartAndDiesWithIt(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, serverFolder(t, profile("herald", "tools: {schedule_*: true, server_command: {commandWhitelist: [say]}}"), flatOffline))
	admin, herald := s.as("admin"), s.as("herald")
	entry := func(name, tool string, arguments args) args {
		return args{"name": name, "at": "@every 1s", "tool": tool, "args": arguments}
	}
	herald.fails("schedule_set", entry("a", "server_control", args{"action": "stop"}), "not allowed")
	herald.fails("schedule_set", entry("a", "server_command", consoleLine("op me")), "nothing was scheduled")
	herald.fails("schedule_set", entry("a", "server_comand", args{}), "server_command")
	herald.fails("schedule_set", args{"name": "a", "at": "2001-01-01 04:00", "tool": "schedule_list"}, "has passed")
	herald.call("schedule_set", entry("greet", "server_command", consoleLine("say good morning")), "Scheduled greet")
	admin.fails("schedule_set", args{"name": "greet", "remove": true}, "belongs to the profile herald")
	admin.call("schedule_set", entry("promote", "server_command", consoleLine("op alex")), "Each run will wait")
	waits := admin.awaitText("schedule_list", nil, "put to the owner")
	testkit.Lacks(t, s.output.String(), "Made alex")
	admin.call("schedule_set", args{"name": "promote", "remove": true}, "was removed")
	testkit.Contains(t, s.approve(t, waits), "Made alex")

	s.stop()
	s = startSandbox(t, s.dir)
	s.await(`\[Server\] good morning`)
	s.cli("token", "new", "herald")
	s.await("its token is gone")
	s.as("owner").call("schedule_list", nil, "Nothing is scheduled")
}

func jobIn(t testing.TB, answer string) string {
	t.Helper()
	found := regexp.MustCompile(`job=(\d+)`).FindStringSubmatch(answer)
	if found == nil {
		t.Fatalf("no job is named: %s", answer)
	}
	return found[1]
}

func TestARestartCountsDownAndCanBeCalledOff(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, serverFolder(t, "", flatOffline))
	admin := s.as("admin")
	id := jobIn(t, admin.call("server_control", args{"action": "restart", "warn": "5m"}, "has not happened yet"))
	s.await(`\[Server\] The server restarts in 5 minutes`)
	admin.call("job_status", args{"job": id, "cancel": true}, "there was no restart")
	s.await(`\[Server\] The restart is called off`)
	admin.call("server_control", args{"action": "restart", "warn": 1}, "The server is running", "Last exit")
	s.await(`restarts in 1 second\.`)
}

func TestAStopWaitsForPeopleAndNotForOurBots(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, serverFolder(t, "", flatOffline))
	owner := s.as("owner")
	owner.call("get_position", nil)
	visitor := s.visit("Alex")
	id := jobIn(t, owner.call("server_control", args{"action": "stop", "whenEmpty": true}, "until no player is online"))
	owner.call("server_status", nil, "State: running")
	visitor.Close()
	owner.call("job_status", args{"job": id, "wait": 45}, "The server is stopped")
}
