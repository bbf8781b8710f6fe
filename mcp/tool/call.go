package tool

import (
	"context"
	"encoding/json"
	"math"
	"regexp"
	"time"

	"github.com/mcsteward/mcsteward/botkit"
	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/mcp/access"
)

// Patience is how long a call waits for work that goes on regardless. Some clients give up after a minute.
const Patience = 45 * time.Second

// Call says who is calling, and lets a tool talk back while it runs.
type Call struct {
	// Profile is the caller's. Its name identifies the token.
	Profile *access.Profile
	// OnProgress is nil when nobody is listening.
	OnProgress func(Progress)
	// Tools reaches the bot tools of the same profile, as its scripts do.
	Tools Invoker
	// Game is behind Command and UseBot.
	Game Game
	// MustAsk is set when the profile wants every call of this tool approved. See AsksItself.
	MustAsk bool
	// OnAsk and OnChange are behind RequireApproval and RecordChange.
	OnAsk    func(Ask) error
	OnChange func(diff string)
	// InBackground is set when no client waits for the call, so that it need not return early.
	InBackground bool
	// Scheduled is set when the schedule makes the call, so that nobody has looked at the server first.
	Scheduled bool
	// Polled is set when the owner's page reads, which it does again and again. Such a call is
	// neither audited nor counted, and should send no command, which would fill the server's log.
	Polled bool
	// ForResource is set when a resource is read, which a client may do without showing it to its model.
	ForResource bool
}

// Game is the server as a tool that the owner added reaches it.
type Game interface {
	Command(ctx context.Context, call *Call, command string, waitFor *regexp.Regexp) (Result, error)
	Bot(call *Call, name string) (*botkit.Bot, botkit.Caller, error)
}

// Command runs one line on the server's console and returns its masked reply.
// No whitelist applies, so put a caller's text only where it cannot become a command.
func (c *Call) Command(ctx context.Context, command string) (Result, error) {
	return c.Game.Command(ctx, c, command, nil)
}

// UseBot returns the named bot, or the profile's selected one for "", and the rights with which to start its jobs.
func (c *Call) UseBot(name string) (*botkit.Bot, botkit.Caller, error) { return c.Game.Bot(c, name) }

// Patience returns how long this call may wait for work that goes on regardless.
func (c *Call) Patience() time.Duration {
	if c.InBackground {
		return math.MaxInt64
	}
	return Patience
}

// Invoker lets a script call tools, under its profile's current policy and audit.
type Invoker interface {
	// Granted lists the tools that the profile's scripts may call: never an admin tool.
	Granted() []Tool
	// Invoke runs a tool with ctx as given. The result is not paged.
	Invoke(ctx context.Context, name string, args json.RawMessage) (Result, error)
}

// Progress is a report on unfinished work: a Message, and Done of Total in the tool's own unit, where zero means unknown.
type Progress = job.Progress

// Report passes progress to the caller, if it asked for any. It never blocks,
// and reports that come too fast or after the call has returned are dropped.
func (c *Call) Report(progress Progress) {
	if c.OnProgress != nil {
		c.OnProgress(progress)
	}
}

// OptionsOf returns the caller's settings for the named tool. O is the struct that its Spec.Options points to.
func OptionsOf[O any](call *Call, toolName string) (options O) {
	if given, ok := any(call.Profile.Options[toolName]).(*O); ok {
		return *given
	}
	return options
}
