package dispatch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/audit"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

// A network is this server and the mcsteward instances that it mounts. A call of a built-in
// tool with the argument "server" becomes a call of that mount's prefixed tool before any
// rule is applied, so rights, approval and audit are always those of the prefixed name.
const (
	// ServerArgument names the server that a call is for.
	ServerArgument = "server"
	// ThisServer is its value for the server whose endpoint was called.
	ThisServer = "here"
	// StatusTool answers for the whole network unless it is given a server.
	StatusTool = "server_status"
	// ScheduleTool is never mounted. An entry made there would run with the mount's token,
	// free of this profile's limits and approvals, and would outlive this caller's token.
	ScheduleTool  = "schedule_set"
	statusTimeout = 15 * time.Second
)

// SetMember says whether the mount with that prefix is, or may turn out to be, a server of the network.
func (d *Dispatcher) SetMember(prefix string, member bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if delete(d.members, prefix); member && prefix != ThisServer {
		d.members[prefix] = true
	}
}

// Member is a mounted server of the network.
type Member struct {
	Name    string
	Answers bool
}

func (m Member) String() string {
	if m.Answers {
		return m.Name + " is connected"
	}
	return m.Name + " is not answering"
}

// Members lists the other servers of the network.
func (d *Dispatcher) Members() (members []Member) {
	d.mu.RLock()
	defer d.mu.RUnlock()
	for _, name := range slices.Sorted(maps.Keys(d.members)) {
		members = append(members, Member{name, len(d.extensions[name]) > 0})
	}
	return members
}

// TakeServer returns the argument "server", in any spelling that a tool would take, and the other arguments.
func TakeServer(args json.RawMessage) (server string, rest json.RawMessage, err error) {
	var values map[string]json.RawMessage
	_ = json.Unmarshal(args, &values) // The tool refuses what is no object.
	for name, value := range values {
		if !tool.SameName(name, ServerArgument) {
			continue
		}
		if server != "" || json.Unmarshal(value, &server) != nil || strings.TrimSpace(server) == "" {
			return "", args, errors.New("server must be given once, as the name of a server")
		}
		delete(values, name)
	}
	if server == "" {
		return "", args, nil
	}
	rest, err = json.Marshal(values)
	return tool.CanonicalName(strings.TrimSpace(server)), rest, err
}

// shared returns the built-in definition of which t is a mounted server's copy.
func (d *Dispatcher) shared(t tool.Tool) (tool.Tool, bool) {
	if t.Origin.Server == "" {
		return tool.Tool{}, false
	}
	return d.config.Shared.Find(t.Origin.Tool)
}

// reaches reports whether the profile may use the mounted tool under the built-in one's name. A limit that it has
// on that name cannot be applied on another server, so then the mounted tool keeps only its prefixed name.
func reaches(profile *access.Profile, builtin, mounted tool.Tool) bool {
	touchesFiles := builtin.Family == access.AdminTools && builtin.Toolset != access.Console && builtin.Toolset != access.Jobs
	limited := profile.TurnsOff(builtin.Name) ||
		profile.Asks(builtin.Name) && !profile.Asks(mounted.Name) ||
		profile.Options[builtin.Name] != nil ||
		touchesFiles && builtin.Name != StatusTool && (profile.LimitsPaths || profile.Options["server_logs"] != nil) ||
		builtin.Family == access.BotTools && (len(profile.Bots.Names) > 0 || profile.Bots.SightOnly)
	return !limited && profile.Grants(mounted.Access())
}

// resolved is the tool that a call is for.
type resolved struct {
	tool.Tool
	args json.RawMessage
	// server is the value of the argument, or "" if it was not given.
	server string
	// forPage is set for one of the catalogue's PageTools.
	forPage bool
}

// resolve finds a call's tool. With an error it still names one, for the audit log.
func (c *Caller) resolve(r Request) (resolved, error) {
	d, name, args := c.dispatcher, r.Tool, r.Args
	if t, ok := (tool.Set{Tools: d.Catalog().PageTools}).Find(name); ok && r.Via == audit.ViaPage {
		return resolved{Tool: t, args: args, forPage: true}, nil
	}
	t, known := d.Catalog().Find(name)
	call := resolved{Tool: t, args: args}
	if known && r.Via == audit.ViaScript { // A script stays on its bot's server.
		return call, nil
	}
	builtin, isShared := d.config.Shared.Find(name)
	if _, isCopy := d.shared(t); isCopy || isShared && (!known || t.Toolset != access.Extensions) {
		server, rest, err := TakeServer(args)
		switch {
		case isCopy && (server != "" || err != nil):
			// It would reach that server's own mounts, which this profile's rules do not name.
			return call, tool.Refused(fmt.Errorf("%s is for the server %s, and takes no argument server", t.Name, t.Origin.Server))
		case err != nil:
			return resolved{Tool: builtin}, err
		case server != "" && server != ThisServer:
			mounted, err := c.copyOn(server, builtin)
			return resolved{Tool: mounted, args: rest, server: server}, err
		}
		call.args, call.server = rest, server
	}
	if known && c.Profile().Grants(t.Access()) {
		return call, nil
	}
	if isShared && call.server == "" && r.Via != audit.ViaScript {
		if servers := c.serversOf(builtin); len(servers) > 0 {
			return resolved{Tool: builtin}, tool.Refused(fmt.Errorf("this profile is not allowed to use %s on this server; give server, one of: %s", builtin.Name, strings.Join(servers, ", ")))
		}
	}
	if !known {
		call.Name = "unknown"
		return call, c.unknownTool(name)
	}
	return call, nil
}

// copyOn returns the server's copy of a built-in tool.
func (c *Caller) copyOn(server string, builtin tool.Tool) (tool.Tool, error) {
	d, profile := c.dispatcher, c.Profile()
	if builtin.Name == ScheduleTool {
		return builtin, tool.Refused(errors.New("entries are kept on this server, where they run with this profile's rights; give server within args instead"))
	}
	for _, t := range d.Catalog().Tools {
		switch {
		case t.Origin.Server != server || t.Origin.Tool != builtin.Name:
		case profile.Grants(t.Access()) && !reaches(profile, builtin, t):
			return t, tool.Refused(fmt.Errorf("the profile %q has limits on %s that cannot be applied on %s, so the argument server is refused", c.Name, builtin.Name, server))
		default:
			return t, nil
		}
	}
	names := []string{ThisServer}
	for _, member := range d.Members() {
		if member.Name == server && member.Answers {
			return builtin, tool.Refused(fmt.Errorf("the server %s does not offer %s to the token that it is mounted with", server, builtin.Name))
		} else if member.Name == server {
			return builtin, fmt.Errorf("mcsteward on the server %s is not answering", server)
		}
		names = append(names, member.Name)
	}
	return builtin, fmt.Errorf("no server is called %.40q; known: %s", server, strings.Join(names, ", "))
}

// serversOf lists the mounted servers on which the caller may use a built-in tool by its own name.
func (c *Caller) serversOf(builtin tool.Tool) (servers []string) {
	for _, t := range c.dispatcher.Catalog().Tools {
		if t.Origin.Server != "" && t.Origin.Tool == builtin.Name && reaches(c.Profile(), builtin, t) {
			servers = append(servers, t.Origin.Server)
		}
	}
	return servers
}

// foldCopies lists each built-in tool once, with the argument "server", in place of the mounted servers' copies.
func (c *Caller) foldCopies(granted []tool.Tool) []tool.Tool {
	profile, servers := c.Profile(), map[string][]string{}
	granted = slices.DeleteFunc(granted, func(t tool.Tool) bool {
		builtin, ok := c.dispatcher.shared(t)
		if ok = ok && reaches(profile, builtin, t); ok {
			servers[builtin.Name] = append(servers[builtin.Name], t.Origin.Server)
		}
		return ok && !t.Origin.Listed
	})
	for _, builtin := range c.dispatcher.config.Shared.Tools {
		others := servers[builtin.Name]
		if others == nil {
			continue
		}
		input := *builtin.Input
		argument := &tool.Schema{Type: tool.String, Enum: others}
		local := slices.IndexFunc(granted, func(t tool.Tool) bool { return t.Name == builtin.Name })
		if local < 0 {
			input.Required = append(slices.Clone(input.Required), ServerArgument)
			local, granted = len(granted), append(granted, builtin)
		} else if argument.Enum, argument.Description = append([]string{ThisServer}, others...), "default: "+ThisServer; builtin.Name == StatusTool {
			argument.Description = "default: all of them"
		}
		input.Properties = append(slices.Clone(input.Properties), tool.Property{Name: ServerArgument, Schema: argument})
		granted[local].Input = &input
	}
	return granted
}

// forNetwork completes an answer to a client: with the server that it came from, or with the other servers' status.
func (c *Caller) forNetwork(ctx context.Context, call resolved, result tool.Result, err error) (tool.Result, error) {
	// Its advice, job ids and requests for approval are that server's.
	source := fmt.Sprintf("\n[From the server %s; give server=%[1]s in any call that follows from this.]", call.server)
	switch outcome := outcomeOf(err); {
	case call.Origin.Server != "" && call.server != "" && outcome == audit.OK:
		result.Text += source
	case call.Origin.Server != "" && call.server != "" && outcome == audit.Failed:
		err = fmt.Errorf("%w%s", err, source)
	case call.Name == StatusTool && call.server == "" && outcome == audit.OK:
		if others := c.otherStatuses(ctx, call.Tool); len(others) > 0 {
			result.Text = "## " + ThisServer + "\n" + result.Text + "\n\n" + strings.Join(others, "\n\n")
		}
	}
	return result, err
}

// otherStatuses asks, all at once, the servers whose status the caller may see.
func (c *Caller) otherStatuses(ctx context.Context, status tool.Tool) []string {
	members := slices.DeleteFunc(c.dispatcher.Members(), func(m Member) bool {
		return !reaches(c.Profile(), status, tool.Tool{Spec: tool.Spec{Name: m.Name + "_" + StatusTool}}.AsExtension()) || c.Profile().Asks(m.Name+"_"+StatusTool)
	})
	ctx, cancel := context.WithTimeout(ctx, statusTimeout)
	defer cancel()
	sections := make([]string, len(members))
	var asking sync.WaitGroup
	for i, member := range members {
		asking.Go(func() {
			mounted, err := c.copyOn(member.Name, status)
			var result tool.Result
			if err == nil {
				result, err = c.Invoke(ctx, Request{Tool: mounted.Name, Via: audit.ViaCall})
			}
			if errors.Is(err, context.DeadlineExceeded) {
				result.Text = fmt.Sprintf("Unknown: it did not answer within %v.", statusTimeout)
			} else if err != nil {
				result.Text = "Unknown: " + err.Error()
			}
			sections[i] = "## " + member.Name + "\n" + result.Text
		})
	}
	asking.Wait()
	return sections
}
