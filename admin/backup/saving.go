package backup

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/internal/atomicfile"
	"github.com/mcsteward/mcsteward/internal/lazy"
	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/wrapper/console"
)

const (
	pausedName   = "saving-paused"
	flushTimeout = 10 * time.Minute
	// saveOnTimeout is short because a shutdown waits for it. Run goes on trying.
	saveOnTimeout = 15 * time.Second
)

// pausedMark exists from before "save-off" is sent until "save-on" is confirmed, so that it outlives a kill.
func (m *Manager) pausedMark() string { return filepath.Join(m.stateDir(), pausedName) }

// SavingPaused reports whether a backup may have left saving off on the server in dir.
func SavingPaused(dir string) bool { return exists(filepath.Join(dir, folder.StateDir, pausedName)) }

// A SaveOnGuard starts something that turns saving on if this process dies, for a server
// that would outlive it. dismiss is called when the pause is over.
type SaveOnGuard func() (dismiss func(), err error)

// SetSaveOnGuard has every later backup covered by guard.
func (m *Manager) SetSaveOnGuard(guard SaveOnGuard) { m.guard.Store(&guard) }

func (m *Manager) startGuard() (dismiss func(), err error) {
	if guard := m.guard.Load(); guard != nil {
		return (*guard)()
	}
	return func() {}, nil
}

// pauseSaving has the server write everything out and then leave its files alone.
// resumeSaving must follow, even after an error.
func (c *creation) pauseSaving(ctx context.Context) error {
	wasOurs := exists(c.pausedMark())
	if err := atomicfile.Write(c.pausedMark(), nil, 0o600); err != nil {
		return err
	}
	const already = "Saving is already turned off"
	answer, err := confirm(ctx, c.server, "save-off", "Automatic saving is now disabled|"+already, 0)
	if err != nil {
		return err
	}
	// Another backup tool may be copying the world. A save, or turning saving on, would tear its copy.
	if answer == already && !wasOurs && Kind(c.about.Kind) == Scheduled {
		c.note("Saving was off already and is left so. The backup has the world as it was last saved.")
		return os.Remove(c.pausedMark())
	}
	_, err = confirm(ctx, c.server, "save-all flush", `Saved the game`, flushTimeout)
	return err
}

// resumeSaving turns saving on if we may have turned it off, and reports whether it was on already. No caller's cancellation stops it.
func (m *Manager) resumeSaving() (wasOn bool, err error) {
	if !exists(m.pausedMark()) {
		return false, nil
	}
	// A server that has no such command cannot have taken "save-off" either.
	if wasOn, err = saveOn(m.server); err != nil && !errors.Is(err, errNoSuchCommand) {
		if !m.server.Status().State.Down() {
			slog.Error("the world is not being saved, since the server has not confirmed save-on; trying again", "error", err)
		}
		return false, err
	}
	return wasOn, os.Remove(m.pausedMark())
}

// SaveOn turns a server's automatic saving on, and waits for it to say so.
func SaveOn(server console.Runner) error {
	_, err := saveOn(server)
	return err
}

func saveOn(server console.Runner) (wasOn bool, err error) {
	const already = "Saving is already turned on"
	answer, err := confirm(context.Background(), server, "save-on", "Automatic saving is now enabled|"+already, saveOnTimeout)
	return answer == already, err
}

var errSavingResumed = errors.New("something else turned saving on meanwhile, so the copy may not be consistent; try again")

// whileNotSaving runs work with the world saved and saving off.
func (c *creation) whileNotSaving(ctx context.Context, work func() error) (err error) {
	if err := c.savingCommands.Acquire(ctx, maxSavingCommands); err != nil {
		return context.Cause(ctx)
	}
	defer c.savingCommands.Release(maxSavingCommands)
	dismiss, err := c.startGuard()
	if err != nil {
		return err
	}
	defer dismiss()
	began := time.Now()
	defer func() {
		c.meter.start(phase{"turning saving on", 93, 93}, 0)
		wasOn, unconfirmed := c.resumeSaving()
		if c.made.SavingOff += max(time.Since(began), time.Millisecond); wasOn && err == nil {
			err = errSavingResumed
		}
		if unconfirmed != nil && !c.server.Status().State.Down() {
			c.note("The server has not confirmed save-on; mcsteward goes on trying.")
		}
	}()
	c.meter.start(phase{"saving the world", 86, 86}, 0)
	if err := c.pauseSaving(ctx); err != nil {
		return err
	}
	return work()
}

// maxSavingCommands may be on their way to the server at once. A backup takes all their places.
const maxSavingCommands = 64

// savingCommand matches the commands that write the world or switch saving, also at the end of an "execute".
var savingCommand = &lazy.Regexp{Pattern: `(?i)^\s*/?(?:(?:minecraft:)?execute\s.*\srun\s+|(?:minecraft:)?execute\s+run\s+)?(?:minecraft:|bukkit:)?save-(?:on|off|all)(?:\s|$)`}

// awaitSaving returns when command may be sent. The caller sends it, and then calls done.
func (m *Manager) awaitSaving(ctx context.Context, command string) (done func(), err error) {
	if !savingCommand.MatchString(command) {
		return func() {}, nil
	}
	if err := m.savingCommands.Acquire(ctx, 1); err != nil {
		return nil, fmt.Errorf("the command was not sent, since a backup has saving off: %w", err)
	}
	return func() { m.savingCommands.Release(1) }, nil
}

// Postpone is for a line that the owner has typed. If that must be held, it returns true, and calls send later.
func (m *Manager) Postpone(line string, send func()) bool {
	if m == nil || !savingCommand.MatchString(line) {
		return false
	}
	if m.savingCommands.TryAcquire(1) {
		m.savingCommands.Release(1)
		return false
	}
	safe.Go("held command", func() {
		if done, err := m.awaitSaving(m.lifetime, line); err == nil {
			defer done()
			send()
		}
	})
	return true
}

// HoldingSaves returns a server that holds commands such as save-on and save-all until no backup has saving off.
func (m *Manager) HoldingSaves(server console.Runner) console.Runner { return holdingRunner{m, server} }

type holdingRunner struct {
	manager *Manager
	server  console.Runner
}

func (r holdingRunner) Run(ctx context.Context, command string, options console.Options) (console.Reply, error) {
	done, err := r.manager.awaitSaving(ctx, command)
	if err != nil {
		return console.Reply{}, err
	}
	defer done()
	return r.server.Run(ctx, command, options)
}

var errNoSuchCommand = errors.New("this server has no such command; stop it to make a backup")

// confirm sends command and returns the answer, which must match success. The patterns are
// anchored, since a player's name or words can be part of any line that comes meanwhile.
func confirm(ctx context.Context, server console.Runner, command, success string, timeout time.Duration) (string, error) {
	// RCON joins the lines of an answer.
	const start = `^(?:Saving the game \(this may take a moment!\))?`
	answer := regexp.MustCompile(start + `(?:(` + success + `)|(Unknown (?:or incomplete )?command)|Unable to save the game)`)
	reply, err := server.Run(ctx, command, console.Options{WaitFor: answer, Timeout: timeout, Background: true})
	if errors.Is(err, console.ErrProxy) {
		return "", nil // It has no world to save.
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", command, err)
	}
	for _, line := range reply.Lines {
		switch match := answer.FindStringSubmatch(strings.TrimSpace(line)); {
		case match == nil:
		case match[1] != "":
			return match[1], nil
		case match[2] != "":
			return "", fmt.Errorf("%s: %w", command, errNoSuchCommand)
		default:
			return "", fmt.Errorf("%s: the server could not save the world; is its disk full?", command)
		}
	}
	return "", fmt.Errorf("%s: the server did not confirm it", command)
}
