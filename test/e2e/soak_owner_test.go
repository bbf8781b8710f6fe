//go:build long && linux

package e2e

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/test/testkit"
)

// ownerSoak is what the owner does in the soak: watching the page, answering requests and installing plugins.
// The installs restart their server, so they have an instance of their own.
type ownerSoak struct {
	installs *paperRig
	// approved counts the commands that the owner has let run.
	approved int
}

// ask makes a call that must wait for approval, and returns the request's id. Any goroutine may call it.
func (c *client) ask(tool string, arguments args) (string, error) {
	answer, err := c.try(tool, arguments)
	if found := regexp.MustCompile(`mcsteward approve (\d+)`).FindStringSubmatch(answer); found != nil {
		return found[1], nil
	}
	return "", errors.Join(fmt.Errorf("%s did not ask: %s", tool, answer), err)
}

// posts sends requests in turn, from paths and bodies, and stops at the first that fails.
func (b tab) posts(pathsAndBodies ...string) error {
	for i := 0; i < len(pathsAndBodies); i += 2 {
		if _, err := b.try(pathsAndBodies[i], pathsAndBodies[i+1]); err != nil {
			return err
		}
	}
	return nil
}

func (o *ownerSoak) chores(t *testing.T, s *steward) []chore {
	page, asker, owner := s.openPage(), s.as("asker"), s.as("soak")
	installPage, installer := o.installs.openPage(), o.installs.master
	return []chore{
		{"approvals", time.Second, func(round int) error {
			answer := []string{"approve", "deny", "withdraw"}[round%3]
			id, err := asker.ask("server_command", consoleLine(fmt.Sprintf("say request to %s number %d", answer, round)))
			switch {
			case err != nil:
				return err
			case answer == "withdraw":
				return asker.steps(step{"job_status", args{"job": id, "cancel": true}})
			case answer == "approve":
				o.approved++
			}
			return page.posts("approvals", "{}", "approvals/"+id, "{}", "approvals/"+id+"/"+answer, "{}")
		}},
		{"snapshots", 10 * time.Second, func(round int) error {
			if list, err := owner.try("backup_list", nil); err != nil || !strings.Contains(list, "Z-") {
				return err
			}
			return errors.Join(owner.steps(step{"backup_restore", args{"name": "latest", "dryRun": true}}),
				page.posts("call/map_tile", fmt.Sprintf(`{"zoom": 0, "x": %d, "z": 0, "overlay": "changes"}`, -round%2)))
		}},
		{"the page", time.Second, func(round int) error {
			tool := []string{"server_status", "server_logs", "server_history", "audit_log", "backup_list", "list_bots", "look"}[round%7]
			return page.posts("news", fmt.Sprintf(`{"After": %d}`, round), "call/"+tool, "{}")
		}},
		{"the map", 2 * time.Second, func(round int) error {
			overlay := []string{"", `, "overlay": "inhabited"`, `, "overlay": "entities"`}[round%3]
			return page.posts("call/map_layers", "{}", "call/map_players", "{}", "call/bot_paths", "{}",
				"call/map_tile", fmt.Sprintf(`{"zoom": %d, "x": %d, "z": %d%s}`, -round%5, -round%2, -round/2%2, overlay))
		}},
		{"pages that vanish", 3 * time.Second, func(int) error {
			c := page.raw(t).send(page.rawRequest("call/server_logs", `{"waitFor": "never", "timeout": 600}`))
			time.Sleep(100 * time.Millisecond)
			c.vanish()
			return nil
		}},
		{"installs", 3 * time.Second, func(round int) error {
			change := []step{{"plugin_install", installOf("1")}, {"plugin_install", installOf("2")}, {"server_rollback", nil}, {"plugin_install", installOf("2")}}[round%4]
			id, err := installer.ask(change.tool, change.arguments)
			if err == nil {
				err = installPage.posts("approvals/"+id, "{}", "approvals/"+id+"/approve", "{}")
			}
			if err == nil {
				err = installer.steps(step{"job_status", args{"job": id, "wait": 45}}, step{"plugins_list", nil})
			}
			if got, want := o.installs.installed(), fmt.Sprint(1+round%2); err == nil && got != want {
				t.Errorf("round %d left Homes %s, not %s", round, got, want)
			}
			return err
		}},
	}
}

// check must come after the chores have ended.
func (o *ownerSoak) check(t *testing.T, s *steward) {
	log := testkit.ReadFile(t, s.dir, "logs", "latest.log")
	if ran := strings.Count(log, "] request to approve"); ran != o.approved {
		t.Errorf("%d commands were approved, and %d ran", o.approved, ran)
	}
	testkit.Lacks(t, log, "request to deny", "request to withdraw")
	testkit.Lacks(t, o.installs.output.String(), "panic")
	testkit.Contains(t, s.output.String(), "Thinned out by age")
	t.Logf("%d snapshots were made, and %d are left", strings.Count(s.output.String(), "Made and verified"), len(backupsOfKind(t, s.dir, "")))
	testkit.Lacks(t, s.cli("backup", "verify"), "damaged")
}
