package systemd

import (
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/coreos/go-systemd/v22/daemon"

	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/wrapper"
)

const (
	// heartbeat is the longest pause between two messages.
	heartbeat = 10 * time.Second
	// extension is how much more time each message asks for while the server is stopping.
	extension = time.Minute
)

// Notifier speaks to the service manager. Outside a service it does nothing.
type Notifier struct {
	closed chan struct{}
}

// Server is the game server whose state is reported.
type Server interface {
	Status() wrapper.Status
	Changed() <-chan struct{}
}

// Connect returns a notifier, which its caller closes.
func Connect() *Notifier { return &Notifier{closed: make(chan struct{})} }

// Ready reports that the endpoint listens. The game server need not be up: the
// endpoint is how it gets mended.
func (n *Notifier) Ready() { send(daemon.SdNotifyReady) }

// Stopping reports that a shutdown has begun.
func (n *Notifier) Stopping() { send(daemon.SdNotifyStopping) }

// Close ends Follow.
func (n *Notifier) Close() { close(n.closed) }

// Follow reports the server's state and sends watchdog messages, until Close. Since it
// asks for the status each time, a deadlocked supervisor stops the messages, and systemd acts.
// problems gives the health verdict in a few words, or "" for a healthy server. A frozen
// game server does not stop the messages, since mcsteward restarts it without losing the endpoint.
func (n *Notifier) Follow(server Server, problems func() string) {
	interval := heartbeat
	if limit, err := daemon.SdWatchdogEnabled(false); err == nil && limit > 0 {
		interval = min(interval, limit/3)
	}
	safe.Go("the service manager's notifier", func() {
		for {
			changed := server.Changed()
			if !send(describe(server.Status(), problems())) {
				return
			}
			select {
			case <-changed:
			case <-time.After(interval):
			case <-n.closed:
				return
			}
		}
	})
}

func describe(status wrapper.Status, problems string) string {
	text := "The server is " + string(status.State)
	if status.State.Down() && status.LastExit != nil {
		text += ": " + strings.Join(strings.Fields(status.LastExit.String()), " ")
	}
	if problems != "" {
		text += "; " + problems
	}
	message := daemon.SdNotifyWatchdog + "\nSTATUS=" + text
	if status.State == wrapper.Stopping {
		// Our deadlines may have been raised since the unit was written.
		message += fmt.Sprintf("\nEXTEND_TIMEOUT_USEC=%d", extension.Microseconds())
	}
	return message
}

// send reports whether there is a service manager to send to.
func send(message string) bool {
	sent, err := daemon.SdNotify(false, message)
	if err != nil {
		slog.Warn("systemd could not be notified: " + err.Error())
	}
	return sent || err != nil
}
