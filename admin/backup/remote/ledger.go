package remote

import (
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/mcsteward/mcsteward/internal/atomicfile"
)

const ledgerFile = "backup-remote.json"

// A ledger is what this machine remembers of one copy. Without it, less is removed from the remote, never more.
// Its sets hold paths in the store.
type ledger struct {
	// Copy is the remote's address and the folder there.
	Copy string `json:"copy"`
	// Own are the packs that have been in the local store. No other is ever removed from the remote.
	Own map[string]bool `json:"own"`
	// RemoteOnly are the snapshots that the local store lacks, although it did not prune them.
	// Held are the packs that the remote had when the last of them was noticed, which include all that they need.
	RemoteOnly map[string]bool `json:"remoteOnly"`
	Held       map[string]bool `json:"held"`
	// Flawed were damaged when they were uploaded, and are uploaded again once they are sound.
	Flawed map[string]bool `json:"flawed"`
}

func newLock(path string) *flock.Flock { return flock.New(path + ".lock") }

func loadLedger(stateDir, copy string) ledger {
	var l ledger
	data, _ := os.ReadFile(filepath.Join(stateDir, ledgerFile)) // Then it is no JSON.
	if json.Unmarshal(data, &l) != nil || l.Copy != copy || l.Own == nil || l.RemoteOnly == nil || l.Held == nil || l.Flawed == nil {
		return ledger{copy, map[string]bool{}, map[string]bool{}, map[string]bool{}, map[string]bool{}}
	}
	return l
}

func (l ledger) save(stateDir string) error {
	data, err := json.Marshal(l)
	if err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(stateDir, ledgerFile), data, 0o600)
}
