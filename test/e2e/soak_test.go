//go:build long && linux

package e2e

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/test/testkit"
)

var soakTime = flag.Duration("soak", 0, "how long TestSoak runs; 0 skips it")

// soakSamples is how often the vitals are taken, however long the soak.
const soakSamples = 120

// A chore is work that the soak repeats with a pause between rounds.
type chore struct {
	name  string
	pause time.Duration
	do    func(round int) error
}

// repeat does the chore until ctx ends. Rough terrain and a busy host may fail one round in ten.
func (c chore) repeat(ctx context.Context, t *testing.T) {
	var rounds, failures int
	var latest error
	for ; ctx.Err() == nil; rounds++ {
		if err := c.do(rounds); err != nil {
			failures, latest = failures+1, err
		}
		select {
		case <-time.After(c.pause):
		case <-ctx.Done():
		}
	}
	t.Logf("%s: %d rounds, %d failed (%.300v)", c.name, rounds, failures, latest)
	if failures*10 > rounds {
		t.Errorf("%s failed too often", c.name)
	}
}

// step is one call of a tool.
type step struct {
	tool      string
	arguments args
}

func (c *client) steps(steps ...step) error {
	for _, s := range steps {
		if _, err := c.try(s.tool, s.arguments); err != nil {
			return fmt.Errorf("%s: %w", s.tool, err)
		}
	}
	return nil
}

func soakChores(t *testing.T, s *steward, owner *client) []chore {
	home, random := firstPosition(t, owner.call("get_position", nil)), rand.New(rand.NewPCG(1, 1))
	for _, name := range []string{"Walker", "Mason"} {
		owner.call("spawn_bot", args{"name": name})
	}
	owner.call("server_command", args{"command": "fill -2 150 -2 3 150 3 stone"})
	owner.call("server_command", args{"command": "tp Mason 0.5 151 0.5"})
	transport := s.transport(tokenOf("owner"))
	return []chore{
		{"walks", 2 * time.Second, func(int) error {
			return owner.steps(step{"move_to_position", args{
				"bot": "Walker", "x": home.X + random.Float64()*80 - 40, "z": home.Z + random.Float64()*80 - 40, "range": 4, "replace": true,
			}})
		}},
		{"scripts", time.Second, func(int) error {
			return owner.steps(step{"server_command", args{"command": "give Mason dirt"}}, step{"run_code", args{
				"bot": "Mason", "replace": true, "code": `place_block(2, 151, 0, "dirt"); dig_block(2, 151, 0); move_to_position(0.5, 151, 0.5); observe().health`,
			}}, step{"server_command", args{"command": "clear Mason"}})
		}},
		{"senses", 3 * time.Second, func(round int) error {
			return owner.steps(step{"look", args{"yaw": round % 180}}, step{"find_blocks", args{"blockType": "coal_ore", "maxDistance": 48}},
				step{"send_chat", args{"message": fmt.Sprint("round ", round)}}, step{"read_chat", nil})
		}},
		{"commands", 500 * time.Millisecond, func(round int) error {
			return owner.steps(step{"server_command", args{"command": fmt.Sprint("say round ", round)}}, step{"server_logs", nil}, step{"players_list", nil})
		}},
		{"files", 2 * time.Second, func(round int) error {
			return owner.steps(step{"fs_write", args{"path": "notes.txt", "content": fmt.Sprint(round)}}, step{"fs_read", args{"path": "notes.txt"}}, step{"server_status", nil})
		}},
		{"guests", 10 * time.Second, func(round int) error {
			guest := args{"name": fmt.Sprint("Guest", round)}
			return owner.steps(step{"spawn_bot", guest}, step{"player_get", guest}, step{"remove_bot", guest})
		}},
		{"backups", time.Minute, func(int) error {
			owner.awaitText("backup_create", nil, "Made and verified") // A scheduled one may be under way.
			return owner.steps(step{"server_diagnose", nil})
		}},
		{"watching", 5 * time.Second, func(round int) error {
			status, err := owner.try("server_status", nil)
			if strings.Contains(status, "frozen") {
				t.Errorf("a working server was taken for a frozen one:\n%s", status)
			}
			return errors.Join(err, owner.steps(step{"server_history", args{"since": fmt.Sprint(1+round%30, "d")}}))
		}},
		{"new clients", time.Second, func(round int) error {
			defer transport.HTTPClient.CloseIdleConnections()
			session, err := openSession(t, transport, round)
			if err != nil {
				return err
			}
			defer session.Close()
			return session.steps(step{"observe", nil})
		}},
	}
}

// typical returns the median of each figure.
func typical(samples []vitals) (median vitals) {
	for _, figure := range []func(*vitals) *float64{
		func(v *vitals) *float64 { return &v.goroutines }, func(v *vitals) *float64 { return &v.descriptors }, func(v *vitals) *float64 { return &v.sessions },
		func(v *vitals) *float64 { return &v.heapMiB }, func(v *vitals) *float64 { return &v.residentMiB },
	} {
		var values []float64
		for _, sample := range samples {
			values = append(values, *figure(&sample))
		}
		slices.Sort(values)
		*figure(&median) = values[len(values)/2]
	}
	return median
}

func TestSoak(t *testing.T) {
	if *soakTime == 0 {
		t.Skip("needs -soak 30m, and a longer -timeout")
	}
	const anything = `preset: owner, tools: {server_command: {commandWhitelist: ["*"]}}`
	unattended, owner := startUnattendedSoak(t), &ownerSoak{installs: newPaperRig(t).start()}
	s := startSandbox(t, serverFolder(t, profile("soak", anything)+profile("asker", anything+", ask: [server_command]")+
		"backups: {every: 15s, keep: 2, reserveMiB: 0}\n"+unattended.settings(), demoWorld+"\ndifficulty=peaceful"), "--regions")
	ctx, cancel := context.WithCancel(t.Context())
	var working sync.WaitGroup
	defer working.Wait()
	defer cancel()
	for _, c := range slices.Concat(soakChores(t, s, s.as("soak")), unattended.chores(t, s.as("soak")), owner.chores(t, s)) {
		working.Go(func() { c.repeat(ctx, t) })
	}
	instances := map[string]*steward{"with the bots": s, "that installs": owner.installs.steward}
	samples, tick := map[string][]vitals{}, time.Tick(*soakTime/soakSamples)
	for range soakSamples {
		<-tick
		for name, instance := range instances {
			samples[name] = append(samples[name], instance.vitals())
		}
	}
	cancel()
	working.Wait()
	for name := range instances {
		checkGrowth(t, name, samples[name])
	}
	unattended.check(t)
	owner.check(t, s)
	testkit.Lacks(t, s.output.String(), "panic", "has been frozen")
	s.as("observer").call("server_history", nil, "Tick time: ", "× backup", "1 × start")
}

func checkGrowth(t *testing.T, instance string, samples []vitals) {
	var quarters []vitals
	for quarter := range slices.Chunk(samples, len(samples)/4) {
		quarters = append(quarters, typical(quarter))
		t.Logf("the instance %s, quarter %d: %v", instance, len(quarters), quarters[len(quarters)-1])
	}
	// The first quarter fills the bounded buffers. The margins allow for calls under way, and not for a leak of one a round.
	if warm, last := quarters[1], quarters[3]; last.goroutines > warm.goroutines+12 || last.descriptors > warm.descriptors+5 ||
		last.sessions > warm.sessions+2 || last.heapMiB > warm.heapMiB+2 || last.residentMiB > warm.residentMiB*1.15 {
		t.Errorf("the instance %s grew from %v to %v", instance, warm, last)
	}
}
