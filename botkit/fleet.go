// Package botkit plays Minecraft Java Edition with in-process bots.
//
// A Fleet holds the bots of one server. Each Bot keeps itself connected, and
// does one Job at a time. What a bot can do is in package action, and larger
// tasks, such as gathering and building, are in the packages under skill.
package botkit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/google/uuid"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cause"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/join"
	"github.com/mcsteward/mcsteward/botkit/reflex"
	"github.com/mcsteward/mcsteward/botkit/skill/travel"
	"github.com/mcsteward/mcsteward/botkit/world"
	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/internal/suggest"
)

// The defaults of Config.
const (
	DefaultBotName = "Steward"
	DefaultMaxBots = 10
)

// Config describes a Fleet.
type Config struct {
	// Join says how to reach the server. Each bot fills in its Name.
	Join join.Options
	// DefaultBot joins at the first call that names no bot. Empty means DefaultBotName.
	DefaultBot string
	// MaxBots caps the bots. Zero means DefaultMaxBots.
	MaxBots int
	// ProtectedAreas returns the areas that bind every caller, and the reflexes. It may be nil.
	ProtectedAreas func() []action.Area
	// Reflexes are what each bot does unasked, the most urgent first. Nil means
	// reflex.Default(), and an empty list none.
	Reflexes []action.Reflex
	// Jobs numbers and runs the bots' jobs, among those of the hosting program. Nil gives the fleet a registry of its own.
	Jobs *job.Registry
	// MemoryDir keeps what the bots remember. Without it, they forget when they are removed.
	MemoryDir string
	// SpawnedFile, if set, lists the spawned bots for Rejoin.
	SpawnedFile string
	Hooks       Hooks
}

// Hooks let the program that hosts the server help its bots. Each may be nil,
// is given the bot's name if it has that parameter, and may be called for several bots at once.
type Hooks struct {
	// CheckName refuses a name, such as one that belongs to a player. It is
	// called before a bot is made and before each attempt to join.
	CheckName func(name string) error
	// Prepare is called before each attempt to join, and may change its options.
	// It may wait for a server that is starting. An error fails the attempt.
	Prepare func(ctx context.Context, name string, options *join.Options) error
	// Explain may replace the error of a failed attempt or a lost connection with a more helpful one that wraps it.
	Explain func(name string, err error) error
	// Needed is called, and must be quick, whenever a call needs the bot in the world. An error fails the call.
	Needed func(name string) error
	// Removed is called after a bot has left for good.
	Removed func(name string)
	// Say delivers a line of chat on a server that takes only signed messages.
	Say func(ctx context.Context, name, text string) error
	// Whispered sees each whisper first, and keeps it out of the bot's chat by
	// returning true. It is called on the bot's loop and must not block.
	Whispered func(name string, sender uuid.UUID, text string) (consumed bool)
	// ExplainRefusal may name the reason why the server refused a change at
	// pos. It is called on the bot's loop and must be quick.
	ExplainRefusal func(name, dimension string, pos, spawn cube.Pos) string
	// SpawnProtection returns the radius of the spawn protection that binds a bot, or 0.
	// Without it a bot learns that from refusals. It must be quick.
	SpawnProtection func(name string) int
	// Obeys says whether that player may tell the bots to stop, come, follow and stay. Without it nobody may.
	Obeys func(ctx context.Context, player uuid.UUID) bool
	// Locate leads a bot to such a player when they are out of view.
	Locate travel.Locator
}

// Caller is whoever asks something of a bot.
type Caller struct {
	// Name tells callers apart: each has its own selected bot.
	Name string
	action.Permissions
	// Controls reports whether the caller may end the jobs of the caller of that name. Nil means everyone's.
	Controls func(name string) bool
}

// MayEnd reports whether the caller may stop or replace a job.
func (c Caller) MayEnd(j *Job) bool {
	return c.Controls == nil || j.Caller.Name == OrderCaller || c.Controls(j.Caller.Name)
}

// ErrClosed is the error of everything that a closed Fleet is asked.
var ErrClosed = errors.New("the bots have shut down")

// Fleet is the bots of one server. Any goroutine may use it. Close stops all
// the goroutines that it and its bots have started.
type Fleet struct {
	config   Config
	sections *world.Pool
	workers  *action.Workers
	claims   action.Claims
	// jobs maps the ids of the fleet's jobs in config.Jobs to their *Job.
	jobs    sync.Map
	hearing hearing
	// orders is nil unless players can give any. stopObeying ends their reader, and waits for it.
	orders      chan order
	stopObeying func()
	// listing is held while SpawnedFile is read or written.
	listing sync.Mutex

	mu       sync.Mutex
	bots     []*Bot
	selected map[string]*Bot // By caller.
	closed   bool
}

// NewFleet returns a fleet with no bots. It connects to nothing until one is needed.
func NewFleet(config Config) *Fleet {
	config.DefaultBot = cmp.Or(config.DefaultBot, DefaultBotName)
	config.MaxBots = cmp.Or(config.MaxBots, DefaultMaxBots)
	config.Join.Servers = cmp.Or(config.Join.Servers, new(join.Servers))
	config.Jobs = cmp.Or(config.Jobs, &job.Registry{})
	if config.Reflexes == nil {
		config.Reflexes = reflex.Default()
	}
	f := &Fleet{
		config:   config,
		sections: world.NewPool(),
		workers:  action.NewWorkers(max(1, runtime.GOMAXPROCS(0)/2)),
		selected: map[string]*Bot{},
		hearing:  hearing{delivered: map[string]int{}},
	}
	f.startObeying()
	return f
}

// Bot returns the bot of that name, or for "" the caller's selected one. The
// default bot, and those that the caller's permissions name, are made on first
// use. Bot does not wait for the join.
func (f *Fleet) Bot(caller Caller, name string) (*Bot, error) {
	bot, name, err := f.Find(caller, name)
	if bot != nil || err != nil {
		return bot, err
	}
	bot, _, err = f.add(caller, name)
	return bot, err
}

// Find is like Bot, but where Bot would make a bot it returns only the name.
func (f *Fleet) Find(caller Caller, name string) (*Bot, string, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if name == "" {
		name = f.selection(caller)
	}
	if err := caller.MayUseBot(name); err != nil {
		return nil, "", err
	}
	if bot := f.named(name); bot != nil {
		return bot, bot.name, nil
	}
	known := append([]string{f.config.DefaultBot}, caller.Bots...)
	if i := slices.IndexFunc(known, func(n string) bool { return strings.EqualFold(n, name) }); i >= 0 {
		return nil, known[i], nil
	}
	known = nil
	for _, bot := range f.usable(caller) {
		known = append(known, bot.name)
	}
	if hint := suggest.Hint(name, known); hint != "" {
		return nil, "", fmt.Errorf("there is no bot named %.40q%s", name, hint)
	}
	return nil, "", cause.Errorf(cause.UnknownBot, "there is no bot named %.40q", name)
}

// selection names the bot that the caller means by default.
func (f *Fleet) selection(caller Caller) string {
	if bot := f.selected[caller.Name]; bot != nil && caller.MayUseBot(bot.name) == nil {
		return bot.name
	}
	name := f.config.DefaultBot
	if caller.MayUseBot(name) != nil {
		name = caller.Bots[0]
	}
	// Someone who has spawned a bot means that one, not a second that is yet to join.
	// One that merely came back after a restart does not count.
	spawned := slices.DeleteFunc(f.usable(caller), func(b *Bot) bool { return b.unclaimed.Load() })
	if len(spawned) > 0 && f.named(name) == nil {
		return spawned[0].name
	}
	return name
}

// limit adds the fleet's own limits to a caller's.
func (f *Fleet) limit(permissions action.Permissions) action.Permissions {
	if areas := f.config.ProtectedAreas; areas != nil {
		permissions.ProtectedAreas = slices.Concat(areas(), permissions.ProtectedAreas)
	}
	return permissions
}

func (f *Fleet) named(name string) *Bot {
	for _, bot := range f.bots {
		if strings.EqualFold(bot.name, name) {
			return bot
		}
	}
	return nil
}

func (f *Fleet) usable(caller Caller) []*Bot {
	return slices.DeleteFunc(slices.Clone(f.bots), func(b *Bot) bool { return caller.MayUseBot(b.name) != nil })
}

// Bots lists the bots that the caller may use, oldest first.
func (f *Fleet) Bots(caller Caller) []*Bot {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.usable(caller)
}

// add returns the bot of that name, and whether it had to be made.
func (f *Fleet) add(caller Caller, name string) (bot *Bot, made bool, err error) {
	if err := f.checkName(name); err != nil {
		return nil, false, err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	switch bot = f.named(name); {
	case f.closed:
		return nil, false, ErrClosed
	case bot != nil:
		return bot, false, nil
	case len(f.bots) >= f.config.MaxBots:
		return nil, false, cause.Errorf(cause.TooManyBots, "the limit of %d bots is reached", f.config.MaxBots)
	}
	bot = startBot(f, name, caller.Permissions)
	f.bots = append(f.bots, bot)
	return bot, true, nil
}

func (f *Fleet) checkName(name string) error {
	if !join.IsAccountName(name) {
		return fmt.Errorf("%.40q is no player name: use up to 16 letters, digits and underscores", name)
	}
	if check := f.config.Hooks.CheckName; check != nil {
		return check(name)
	}
	return nil
}

// Spawn adds a bot and waits until it is in the world. If it cannot join, it is not kept.
func (f *Fleet) Spawn(ctx context.Context, caller Caller, name string) (*Bot, error) {
	if err := caller.MayUseBot(name); err != nil {
		return nil, err
	}
	bot, made, err := f.add(caller, name)
	if err != nil {
		return nil, err
	}
	// A program that spawns its bots at each start finds them back already.
	if !made && !bot.unclaimed.CompareAndSwap(true, false) {
		return nil, fmt.Errorf("there already is a bot named %s", bot.name)
	}
	if _, err := bot.ready(ctx); err != nil {
		f.remove(bot, err)
		return nil, err
	}
	f.listSpawned(bot.name, &caller)
	return bot, nil
}

// Select makes the bot of that name the caller's default.
func (f *Fleet) Select(caller Caller, name string) (*Bot, error) {
	bot, err := f.Bot(caller, name)
	if err != nil {
		return nil, err
	}
	f.mu.Lock()
	before := f.selected[caller.Name]
	if slices.Contains(f.bots, bot) {
		f.selected[caller.Name] = bot
	}
	f.mu.Unlock()
	if before != bot {
		f.listSelected(bot.name, caller)
	}
	return bot, nil
}

// Remove stops the bot's job and takes it off the server. If the caller may not
// end that job, it fails with a *BusyError.
func (f *Fleet) Remove(caller Caller, name string) error {
	if name == "" {
		return errors.New("name the bot to remove")
	}
	bot, name, err := f.Find(caller, name)
	if err != nil {
		return err
	}
	if bot == nil {
		return fmt.Errorf("%s has not joined", name)
	}
	if running := bot.Job(); running != nil && !caller.MayEnd(running) {
		return &BusyError{Job: running, Foreign: true}
	}
	f.remove(bot, fmt.Errorf("%s was removed", name))
	f.listSpawned(name, nil)
	return nil
}

// remove keeps the name taken until the bot has left, so that no namesake joins meanwhile.
func (f *Fleet) remove(bot *Bot, reason error) {
	bot.quit(reason)
	<-bot.gone
	f.mu.Lock()
	defer f.mu.Unlock()
	f.bots = slices.DeleteFunc(f.bots, func(b *Bot) bool { return b == bot })
	for caller, selected := range f.selected {
		if selected == bot {
			delete(f.selected, caller)
		}
	}
}

// Job returns the job with that id, if it is running or among the latest finished.
func (f *Fleet) Job(caller Caller, id int) (*Job, error) {
	stored, _ := f.jobs.Load(id)
	found, known := stored.(*Job)
	if !known || caller.MayUseBot(found.Bot) != nil {
		return nil, fmt.Errorf("there is no job %d; only the latest finished jobs are kept", id)
	}
	return found, nil
}

// StopJobsOf stops the jobs of the caller of that name, whose rights have
// ended, and drops what it has yet to say.
func (f *Fleet) StopJobsOf(caller string) {
	for _, bot := range f.Bots(Caller{}) {
		bot.Hush(caller)
		if running := bot.Job(); running != nil && running.Caller.Name == caller {
			running.entry.Cancel(fmt.Errorf("%w: its caller's access has changed", ErrStopped))
		}
	}
}

// StopJobs stops every job, since the limits that they began under have changed.
func (f *Fleet) StopJobs(reason string) {
	for _, bot := range f.Bots(Caller{}) {
		if running := bot.Job(); running != nil {
			running.entry.Cancel(fmt.Errorf("%w: %s", ErrStopped, reason))
		}
	}
}

// Close stops every job, takes every bot off the server, and waits for both.
func (f *Fleet) Close() {
	f.stopObeying()
	f.mu.Lock()
	f.closed = true
	bots := slices.Clone(f.bots)
	f.mu.Unlock()
	for _, bot := range bots {
		bot.quit(ErrClosed)
	}
	for _, bot := range bots {
		f.remove(bot, ErrClosed)
	}
	for _, j := range f.jobs.Range {
		<-j.(*Job).Done()
	}
}
