package players

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/mcsteward/mcsteward/internal/lazy"
	"github.com/mcsteward/mcsteward/internal/properties"
	"github.com/mcsteward/mcsteward/wrapper"
	"github.com/mcsteward/mcsteward/wrapper/console"
	"github.com/mcsteward/mcsteward/wrapper/logline"
)

// askTimeout is short because a frozen server is just when these tools are needed.
const askTimeout = 5 * time.Second

// Online is who is on the server.
type Online struct {
	// State is that of the server.
	State   wrapper.State
	Players []Session
	// Count exceeds len(Players) if the server would not give every name.
	Count int
	// Max is 0 if unknown.
	Max int
	// Unconfirmed tells that the server did not answer, so that the players are those of the log.
	Unconfirmed bool
}

// Tracked returns who is online according to the log, without asking the server.
func (d *Directory) Tracked() Online {
	sessions := d.tracker.snapshot()
	return Online{State: d.server.Status().State, Players: sessions, Count: len(sessions)}
}

// Online asks the server who is on, or else goes by its log.
func (d *Directory) Online(ctx context.Context) Online {
	online := Online{State: d.server.Status().State}
	if online.State.Down() {
		return online
	}
	listed, ok := d.askList(ctx)
	online.Players, online.Max = d.tracker.snapshot(), listed.max
	online.Count, online.Unconfirmed = max(len(online.Players), listed.count), !ok && online.State == wrapper.Running
	if run, _ := d.tracker.traits(); online.Unconfirmed && (run.lacksList || run.foreign) {
		ctx, cancel := context.WithTimeout(ctx, askTimeout)
		defer cancel()
		if status, err := d.ping(ctx); err == nil {
			online.Count, online.Max, online.Unconfirmed = max(online.Count, status.Online), status.MaxPlayers, false
		}
	}
	if settings, err := properties.LoadServer(d.dir.Dir()); online.Max == 0 && err == nil {
		online.Max, _ = settings.Int("max-players", 0) // On an error the limit stays unknown.
	}
	return online
}

// listing is the reply to "list uuids".
type listing struct {
	count, max int
	players    []Identity
}

var listReply = &lazy.Regexp{Pattern: `^There are (\d+) (?:of a max(?: of)?|out of maximum) (\d+) players online[:.]?\s*(.*)$`}

func parseList(lines []string) (listed listing, ok bool) {
	for _, line := range lines {
		match := listReply.FindStringSubmatch(line)
		if match == nil {
			continue
		}
		listed.count, _ = strconv.Atoi(match[1]) // The pattern admits only digits.
		listed.max, _ = strconv.Atoi(match[2])
		for entry := range strings.SplitSeq(match[3], ", ") {
			name, id, hasID := strings.Cut(strings.TrimSpace(entry), " (")
			parsed, err := uuid.Parse(strings.TrimSuffix(id, ")"))
			if hasID && err == nil && !strings.Contains(name, " ") || logline.IsPlayerName(name) {
				listed.players = append(listed.players, Identity{Name: strings.Clone(name), UUID: parsed})
			}
		}
		// A plugin's "list" has the names on other lines, so it counts only when nobody is on.
		return listed, len(listed.players) == listed.count
	}
	return listed, false
}

// askList corrects the tracker by the server's own list, if it gives one.
func (d *Directory) askList(ctx context.Context) (listing, bool) {
	run, changes := d.tracker.traits()
	if run.lacksList || run.foreign || d.server.Status().State != wrapper.Running {
		return listing{}, false
	}
	var listed listing
	err := d.ask(ctx, "list uuids", func(lines []string) (ok bool) {
		listed, ok = parseList(lines)
		return ok
	})
	if err == nil {
		d.tracker.correct(listed.players, changes)
	} else if errors.Is(err, errUnreadable) || errors.Is(err, console.ErrProxy) {
		d.tracker.learn(func(run *runTraits) { run.lacksList = !run.listed })
	}
	return listed, err == nil
}

var errUnreadable = errors.New("the server's reply was not the one expected")

// ask runs a vanilla command until read accepts its reply. On Bukkit a plugin may
// have taken the command's name, and then only the namespace reaches the original.
func (d *Directory) ask(ctx context.Context, command string, read func(lines []string) bool) error {
	const namespace = "minecraft:"
	run, _ := d.tracker.traits()
	for _, prefix := range []string{run.prefix, namespace} {
		reply, err := d.server.Run(ctx, prefix+command, console.Options{Timeout: askTimeout, Background: true})
		if err != nil {
			return err
		}
		if read(reply.Lines) {
			d.tracker.learn(func(run *runTraits) { run.prefix = prefix })
			return nil
		}
		if prefix == namespace {
			break
		}
	}
	return errUnreadable
}
