package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/admin/guard"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/dispatch"
	"github.com/mcsteward/mcsteward/mcp/schedule"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

// scheduleProfile names the schedule in the audit log. No configured profile can have this name.
const scheduleProfile = "(schedule)"

// ScheduleEntry is a schedule.Entry as the file has it.
type ScheduleEntry struct {
	Name     string `yaml:"name"`
	At       string `yaml:"at"`
	Timezone string `yaml:"timezone"`
	Tool     string `yaml:"tool"`
	// Args have the types that their tool gives them.
	Args    map[string]any `yaml:"args"`
	CatchUp time.Duration  `yaml:"catchUp"`
}

func (e ScheduleEntry) entry() (entry schedule.Entry, err error) {
	entry = schedule.Entry{Name: e.Name, At: e.At, Timezone: e.Timezone, Tool: tool.CanonicalName(e.Tool), CatchUp: e.CatchUp}
	if len(e.Args) > 0 {
		if entry.Args, err = json.Marshal(e.Args); err != nil {
			return entry, errors.New("args may hold only text, numbers, booleans, lists and named values")
		}
	}
	return entry, entry.Validate()
}

func (c *Config) checkSchedule() error {
	if err := schedule.CheckZone(c.Timezone); err != nil {
		return c.wrong(err, "timezone")
	}
	for i, written := range c.Schedule {
		_, err := written.entry()
		if err == nil && slices.ContainsFunc(c.Schedule[:i], func(other ScheduleEntry) bool { return strings.EqualFold(other.Name, written.Name) }) {
			err = errors.New("an earlier entry has this name")
		}
		if err != nil {
			return c.wrongEntry(err, "schedule", i)
		}
	}
	return nil
}

// checkScheduledCalls finds now what would otherwise fail in the night. A mounted server's tools are not known yet.
func (c *Config) checkScheduledCalls(known tool.Set) error {
	for i, written := range c.Schedule {
		entry, _ := written.entry() // checkSchedule has passed it.
		if err := c.checkScheduledCall(entry, known); err != nil {
			return fmt.Errorf("%s: %w", Path(c.Dir), c.wrongEntry(err, "schedule", i))
		}
	}
	return nil
}

func (c *Config) checkScheduledCall(entry schedule.Entry, known tool.Set) error {
	t, found := known.Find(entry.Tool)
	if declaration, declared := c.CommandTools[entry.Tool]; declared {
		t, _ = declaration.Define(entry.Tool) // checkExtensions has passed it.
		return t.CheckArgs(entry.Args)
	}
	server, args, _ := dispatch.TakeServer(entry.Args)
	if _, mounted := c.Mounts[server]; mounted {
		return nil
	}
	if !found {
		_, err := c.policyID(strings.TrimSuffix(entry.Tool, "*"), known)
		return err
	}
	if server != dispatch.ThisServer {
		args = entry.Args
	}
	return t.CheckArgs(args)
}

// OwnSchedule returns the file's entries. The owner wrote them, so they have every tool and every command.
func (c *Config) OwnSchedule(builtin tool.Set) (schedule.Owned, error) {
	rules, err := c.OwnersRights(scheduleProfile, builtin)
	if err != nil {
		return schedule.Owned{}, err
	}
	owned := schedule.Owned{Rules: rules, Timezone: c.Timezone}
	for _, written := range c.Schedule {
		entry, _ := written.entry() // checkSchedule has passed it.
		owned.Entries = append(owned.Entries, entry)
	}
	return owned, nil
}

// OwnersRights returns rights to every tool and every command, under the given name.
func (c *Config) OwnersRights(name string, builtin tool.Set) (*access.Profile, error) {
	asOwner := *c
	asOwner.Access = map[string]Profile{name: {Preset: access.Owner}}
	rules, err := asOwner.rights(name, builtin)
	if err == nil {
		rules.Commands = guard.Rules{Whitelist: []string{"*"}}
	}
	return rules, err
}
