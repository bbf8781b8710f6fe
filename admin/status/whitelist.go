package status

import (
	"context"
	"log/slog"

	"github.com/mcsteward/mcsteward/wrapper"
)

// whitelistIsEmpty reports whether the whitelist is on and lets no person in, as on a new server from 26.3.
func (m *Monitor) whitelistIsEmpty() bool {
	admission, err := m.config.Players.Admission()
	return err == nil && admission.WhitelistOn && admission.Listed+admission.Operators == 0
}

// warnOfEmptyWhitelist tells the owner's console after each start, until ctx ends.
func (m *Monitor) warnOfEmptyWhitelist(ctx context.Context) {
	for wasRunning := false; ; {
		changed := m.config.Server.Changed()
		running := m.config.Server.Status().State == wrapper.Running
		if running && !wasRunning && m.whitelistIsEmpty() {
			slog.Warn("The whitelist is on and nobody is on it, so every player is turned away. Let one in with: whitelist add NAME")
		}
		wasRunning = running
		select {
		case <-changed:
		case <-ctx.Done():
			return
		}
	}
}
