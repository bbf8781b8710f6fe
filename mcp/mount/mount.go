// Package mount offers the tools of other MCP servers under a prefix.
package mount

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"reflect"
	"regexp"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/time/rate"

	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/mcp"
	"github.com/mcsteward/mcsteward/mcp/dispatch"
	"github.com/mcsteward/mcsteward/mcp/remote"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

const (
	maxTools = 500
	// maxNameBytes is the longest tool name that every client takes.
	maxNameBytes = 64
	listTimeout  = 30 * time.Second
	// warningGap keeps a server that fails again and again from filling the console.
	warningGap = 10 * time.Minute
)

var errUnmounted = errors.New("the server was unmounted during the call")

// Server is where a mounted server is: a Command to run in Dir, or else a Target.
type Server struct {
	Command []string
	Env     map[string]string
	Dir     string
	Target  remote.Target
	// ListPrefixed keeps a mounted mcsteward's built-in tools in listings under the prefix.
	ListPrefixed bool
}

// Offer is what a mount offers at present.
type Offer struct {
	// Tools is empty while the server is down.
	Tools []tool.Tool
	// Member is set for another mcsteward, and for a server that has not yet said what it is.
	Member bool
}

// Table holds the mounts. It is safe for concurrent use.
type Table struct {
	// Publish receives a mount's offer each time that it changes.
	Publish func(prefix string, offer Offer)

	mu      sync.Mutex
	mounted map[string]*mounted
}

type mounted struct {
	prefix  string
	server  Server
	publish func(Offer)
	// foreign is set once the server has said that it is no mcsteward. Only the goroutine that lists uses it.
	foreign bool
	link    *remote.Link
	// stale asks for the listing to be fetched again.
	stale  chan struct{}
	stderr stderrTail
	// ctx ends when the server is unmounted.
	ctx    context.Context
	cancel context.CancelFunc
	done   sync.WaitGroup
}

// Set mounts servers, by prefix, and unmounts the rest. One that is unchanged keeps its connection.
func (t *Table) Set(servers map[string]Server) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for prefix, m := range t.mounted {
		if !reflect.DeepEqual(m.server, servers[prefix]) {
			m.cancel()
			m.done.Wait()
			m.publish(Offer{})
			delete(t.mounted, prefix)
		}
	}
	if t.mounted == nil {
		t.mounted = map[string]*mounted{}
	}
	for prefix, server := range servers {
		if t.mounted[prefix] == nil {
			t.mounted[prefix] = start(prefix, server, func(offer Offer) { t.Publish(prefix, offer) })
		}
	}
}

func start(prefix string, server Server, publish func(Offer)) *mounted {
	m := &mounted{prefix: prefix, server: server, publish: publish, stale: make(chan struct{}, 1)}
	m.link = remote.NewLink(m.transport, remote.Events{ListsChanged: m.markStale})
	ctx, cancel := context.WithCancel(context.Background())
	m.ctx, m.cancel = ctx, cancel
	warnings := rate.NewLimiter(rate.Every(warningGap), 3)
	m.spawn(func() {
		m.link.Keep(ctx, func(*sdk.ClientSession) { m.markStale() }, func(err error) {
			details := []any{"mount", prefix, "error", err}
			if words := m.stderr.take(); words != "" {
				details = append(details, "stderr", words)
			}
			if warnings.Allow() {
				slog.Warn("a mounted server is not answering", details...)
			}
			m.markStale()
		})
	})
	m.spawn(func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-m.stale:
				tools := m.list(ctx)
				publish(Offer{Tools: tools, Member: !m.foreign})
			}
		}
	})
	return m
}

func (m *mounted) spawn(work func()) {
	m.done.Add(1)
	safe.Go("mount "+m.prefix, func() {
		defer m.done.Done()
		work()
	})
}

func (m *mounted) markStale() {
	select {
	case m.stale <- struct{}{}:
	default:
	}
}

// list returns the tools that the server offers now.
func (m *mounted) list(ctx context.Context) []tool.Tool {
	session := m.link.Current()
	if session == nil {
		return nil
	}
	identity := session.InitializeResult().ServerInfo
	m.foreign = identity == nil || identity.Name != mcp.Identity().Name
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	var tools []tool.Tool
	for offered, err := range session.Tools(ctx, nil) {
		if err == nil && len(tools) == maxTools {
			err = fmt.Errorf("it has over %d", maxTools)
		}
		if err != nil {
			slog.Warn("cannot list all tools of a mounted server", "mount", m.prefix, "error", err)
			break
		}
		if m.foreign || offered.Name != dispatch.ScheduleTool {
			tools = append(tools, m.adopt(offered))
		}
	}
	return tools
}

var foreignCharacter = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^a-z0-9_]`) })

func (m *mounted) adopt(offered *sdk.Tool) tool.Tool {
	name := foreignCharacter().ReplaceAllLiteralString(tool.CanonicalName(m.prefix+"_"+offered.Name), "_")
	spec := tool.Spec{Name: name[:min(len(name), maxNameBytes)], Description: "[" + m.prefix + "] " + offered.Description}
	if hints := offered.Annotations; hints != nil && hints.ReadOnlyHint {
		spec.Effect = tool.Reads
	} else if hints != nil && hints.DestructiveHint != nil && !*hints.DestructiveHint {
		spec.Effect = tool.Changes
	}
	spec.OpenWorld = offered.Annotations == nil || *cmp.Or(offered.Annotations.OpenWorldHint, new(true))
	schema, _ := json.Marshal(offered.InputSchema) // It was decoded from JSON.
	var origin tool.Origin
	if !m.foreign && m.prefix != dispatch.ThisServer {
		origin = tool.Origin{Server: m.prefix, Tool: offered.Name, Listed: m.server.ListPrefixed}
	}
	ownStatusOnly := !m.foreign && offered.Name == dispatch.StatusTool && takesServer(schema)
	return tool.Tool{Spec: spec, RawInput: schema, Origin: origin, Run: func(ctx context.Context, call *tool.Call, args json.RawMessage) (tool.Result, error) {
		if ownStatusOnly { // Two servers that mount each other would ask each other without end.
			args = fmt.Appendf(nil, "{%q:%q}", dispatch.ServerArgument, dispatch.ThisServer)
		}
		// Closing the link waits for its calls, and a reload or shutdown waits for that.
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(m.ctx, cancel)()
		result, err := m.link.Invoke(ctx, offered.Name, args, call.Report)
		if err != nil && m.ctx.Err() != nil {
			err = errUnmounted
		}
		return result, err
	}}
}

// takesServer reports whether a mounted mcsteward's tool can reach servers of its own network.
func takesServer(schema json.RawMessage) bool {
	var input struct{ Properties map[string]json.RawMessage }
	return json.Unmarshal(schema, &input) == nil && input.Properties[dispatch.ServerArgument] != nil
}
