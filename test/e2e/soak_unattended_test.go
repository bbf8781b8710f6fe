//go:build long && linux

package e2e

import (
	"fmt"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/test/testkit"
)

// unattendedSoak is the soak's webhook, and a second server that is mounted, and sleeps and wakes.
type unattendedSoak struct {
	hooks *webhooks
	lobby *steward
	// settled is how the lobby stood once its buffers were filled.
	settled vitals
}

func startUnattendedSoak(t *testing.T) *unattendedSoak {
	return &unattendedSoak{hooks: startWebhooks(t), lobby: sleepyServer(t, "2s")}
}

func (u *unattendedSoak) settings() string {
	return fmt.Sprintf("notify: [{url: %s/all, events: [all]}, {url: %[1]s/deleted, events: [all]}]\n", u.hooks.url) +
		`schedule: [{name: tick, at: "@every 2s", tool: server_command, args: {command: list}}]` + "\nmounts:\n" + u.lobby.asMount("lobby", "owner")
}

func (u *unattendedSoak) chores(t *testing.T, owner *client) []chore {
	return []chore{
		{"the schedule", 3 * time.Second, func(round int) error {
			entry := args{"name": fmt.Sprint("entry", round%5), "at": "@every 1s", "tool": "players_list"}
			return owner.steps(step{"schedule_set", entry}, step{"schedule_list", nil})
		}},
		{"countdowns", 10 * time.Second, func(int) error {
			answer, err := owner.try("server_control", args{"action": "restart", "warn": "1h"})
			if err != nil {
				return err
			}
			return owner.steps(step{"job_status", args{"job": jobIn(t, answer), "cancel": true}})
		}},
		{"sleep", 8 * time.Second, func(round int) error {
			if round == 3 {
				u.settled = u.lobby.vitals()
			}
			return owner.steps(step{"get_position", args{"server": "lobby"}})
		}},
	}
}

// check must come after the chores have ended.
func (u *unattendedSoak) check(t *testing.T) {
	u.hooks.await("/all", "has joined")
	u.lobby.await("wakes for a call for the bot")
	testkit.Lacks(t, u.lobby.output.String(), "panic")
	// The margins allow for its being asleep at one time and awake at the other.
	if last := u.lobby.vitals(); u.settled.goroutines > 0 && (last.goroutines > u.settled.goroutines+25 || last.descriptors > u.settled.descriptors+10) {
		t.Errorf("the sleeping server's mcsteward grew from %v to %v", u.settled, last)
	}
}
