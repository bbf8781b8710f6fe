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
func (m *Manager) pauseSaving(ctx context.Context) error {
	if err := atomicfile.Write(m.pausedMark(), nil, 0o600); err != nil {
		return err
	}
	if err := confirm(ctx, m.server, "save-off", `Automatic saving is now disabled|Saving is already turned off`, 0); err != nil {
		return err
	}
	return confirm(ctx, m.server, "save-all flush", `Saved the game`, flushTimeout)
}

// resumeSaving turns saving on if we may have turned it off. No caller's cancellation stops it.
func (m *Manager) resumeSaving() error {
	if !exists(m.pausedMark()) {
		return nil
	}
	// A server that has no such command cannot have taken "save-off" either.
	if err := SaveOn(m.server); err != nil && !errors.Is(err, errNoSuchCommand) {
		if !m.server.Status().State.Down() {
			slog.Error("the world is not being saved, since the server has not confirmed save-on; trying again", "error", err)
		}
		return err
	}
	return os.Remove(m.pausedMark())
}

// SaveOn turns a server's automatic saving on, and waits for it to say so.
func SaveOn(server console.Runner) error {
	return confirm(context.Background(), server, "save-on", `Automatic saving is now enabled|Saving is already turned on`, saveOnTimeout)
}

var errNoSuchCommand = errors.New("this server has no such command; stop it to make a backup")

// confirm sends command and demands an answer that matches success. The patterns are
// anchored, since a player's name or words can be part of any line that comes meanwhile.
func confirm(ctx context.Context, server console.Runner, command, success string, timeout time.Duration) error {
	// RCON joins the lines of an answer.
	const start = `^(?:Saving the game \(this may take a moment!\))?`
	answer := regexp.MustCompile(start + `(?:(` + success + `)|(Unknown (?:or incomplete )?command)|Unable to save the game)`)
	reply, err := server.Run(ctx, command, console.Options{WaitFor: answer, Timeout: timeout, Background: true})
	if errors.Is(err, console.ErrProxy) {
		return nil // It has no world to save.
	}
	if err != nil {
		return fmt.Errorf("%s: %w", command, err)
	}
	for _, line := range reply.Lines {
		switch match := answer.FindStringSubmatch(strings.TrimSpace(line)); {
		case match == nil:
		case match[1] != "":
			return nil
		case match[2] != "":
			return fmt.Errorf("%s: %w", command, errNoSuchCommand)
		default:
			return fmt.Errorf("%s: the server could not save the world; is its disk full?", command)
		}
	}
	return fmt.Errorf("%s: the server did not confirm it", command)
}
