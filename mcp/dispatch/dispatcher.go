// Package dispatch is the one way to a tool, for every caller: MCP clients,
// scripts and the console. It checks the caller's rights and limits, runs the
// tool, and records the call. It knows no transport.
package dispatch

import (
	"context"
	"log/slog"
	"maps"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/approval"
	"github.com/mcsteward/mcsteward/mcp/audit"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

// closeGrace bounds the wait for a tool that ignores its cancellation.
const closeGrace = 2 * time.Second

// maxHeavyCalls bounds the heavy calls that run at once, and so their memory.
const maxHeavyCalls = 2

// Config is what a Dispatcher works with. Only Catalog is needed.
type Config struct {
	// Catalog holds the definitions that never change.
	Catalog tool.Set
	// Shared holds the built-in definitions that the servers of a network have in common.
	Shared tool.Set
	// Game is handed to tools with each call.
	Game tool.Game
	// Audit records calls and refusals.
	Audit *audit.Log
	// Approvals takes the calls that must wait for the owner. Without it they are refused.
	Approvals *approval.Queue
	// ApprovalURL returns the address of a request on the owner's page, or "". It must sign nobody in.
	ApprovalURL func(id int) string
	// OnRightsChanged hears of each profile that was revoked or changed, so
	// that work begun under its former rights can be stopped.
	OnRightsChanged func(profile string)
	// OnChangingCall hears of each call that may change something on this server, unless the schedule made it.
	OnChangingCall func()
}

// Dispatcher owns the catalogue and a Caller for each token. It is safe for concurrent use.
type Dispatcher struct {
	config Config
	// ctx ends with Close, and with it every caller.
	ctx    context.Context
	cancel context.CancelCauseFunc
	// catalog is the fixed definitions and the extensions' tools.
	catalog atomic.Pointer[tool.Set]
	// heavyTurns holds a value for each heavy call that is running.
	heavyTurns chan struct{}
	calls      callCounter

	mu         sync.RWMutex
	callers    map[string]*Caller // by the token's fingerprint
	extensions map[string][]tool.Tool
	members    map[string]bool // by the mount's prefix
}

// New returns a dispatcher that knows no token until SetGrants is called.
func New(config Config) *Dispatcher {
	d := &Dispatcher{config: config, extensions: map[string][]tool.Tool{}, members: map[string]bool{}, heavyTurns: make(chan struct{}, maxHeavyCalls)}
	d.ctx, d.cancel = context.WithCancelCause(context.Background())
	d.catalog.Store(&config.Catalog)
	return d
}

// Context ends when the dispatcher is closed.
func (d *Dispatcher) Context() context.Context { return d.ctx }

// Catalog returns every definition there is now, whoever may use it.
func (d *Dispatcher) Catalog() tool.Set { return *d.catalog.Load() }

// Close ends every call, and waits until those calls are in the audit log.
func (d *Dispatcher) Close() {
	d.cancel(approval.ErrShutDown)
	select {
	case <-d.calls.whenIdle():
	case <-time.After(closeGrace):
	}
}

// SetGrants replaces the profiles, keyed by their tokens' fingerprints, at once.
// A token that is gone loses its running calls.
func (d *Dispatcher) SetGrants(profiles map[string]*access.Profile) {
	d.mu.Lock()
	defer d.mu.Unlock()
	former := d.callers
	d.callers = make(map[string]*Caller, len(profiles))
	for fingerprint, profile := range profiles {
		kept := former[fingerprint]
		if kept == nil || kept.Name != profile.Name {
			d.callers[fingerprint] = d.newCaller(fingerprint, profile)
			continue
		}
		delete(former, fingerprint)
		d.callers[fingerprint] = kept
		if !reflect.DeepEqual(kept.Profile(), profile) {
			kept.setProfile(profile)
			d.rightsChanged(profile.Name)
		}
	}
	for _, revoked := range former {
		revoked.Revoke()
		d.rightsChanged(revoked.Name)
	}
}

func (d *Dispatcher) rightsChanged(profile string) {
	if d.config.OnRightsChanged != nil {
		d.config.OnRightsChanged(profile)
	}
}

// SetExtension replaces the tools that source offers. A tool whose name is
// taken is left out, so that no extension can pose as another.
func (d *Dispatcher) SetExtension(source string, tools []tool.Tool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.extensions[source] = tools
	catalog := tool.Join(d.config.Catalog)
	for _, source := range slices.Sorted(maps.Keys(d.extensions)) {
		for _, offered := range d.extensions[source] {
			if _, taken := catalog.Find(offered.Name); taken {
				slog.Warn("leaving out a tool whose name is taken", "tool", offered.Name, "from", source)
				continue
			}
			catalog.Tools = append(catalog.Tools, offered.AsExtension())
		}
	}
	d.catalog.Store(&catalog)
	for _, caller := range d.callers {
		caller.listingChanged()
	}
}

// Caller returns the holder of the token with that fingerprint, or nil.
func (d *Dispatcher) Caller(fingerprint string) *Caller {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return d.callers[fingerprint]
}

// HolderOf returns the caller whose present rights these are, or nil if they are no token's in force.
func (d *Dispatcher) HolderOf(profile *access.Profile) *Caller {
	d.mu.RLock()
	defer d.mu.RUnlock()
	for _, caller := range d.callers {
		if caller.Profile() == profile {
			return caller
		}
	}
	return nil
}

// ProfileNamed returns the present rights of a profile that has a token, or nil.
func (d *Dispatcher) ProfileNamed(name string) *access.Profile {
	d.mu.RLock()
	defer d.mu.RUnlock()
	for _, caller := range d.callers {
		if caller.Name == name {
			return caller.Profile()
		}
	}
	return nil
}

// ProfileOf returns the name of the profile whose token has that fingerprint.
func (d *Dispatcher) ProfileOf(fingerprint string) (name string, ok bool) {
	if caller := d.Caller(fingerprint); caller != nil {
		return caller.Name, true
	}
	return "", false
}

// LocalCaller returns a caller that needs no token, such as the client that started this process.
func (d *Dispatcher) LocalCaller(profile *access.Profile) *Caller { return d.newCaller("", profile) }

// OwnerInPerson returns a caller with every tool, whose calls need no approval. Only the owner's own
// words may reach it, as at the console. name stands for it in the audit log.
func (d *Dispatcher) OwnerInPerson(name string) *Caller {
	return d.OwnerUnder(&access.Profile{Name: name, Preset: access.Owner})
}

// OwnerUnder is OwnerInPerson with given rules, for calls that the owner has written down.
func (d *Dispatcher) OwnerUnder(rules *access.Profile) *Caller {
	caller := d.newCaller("", rules)
	caller.isOwner = true
	return caller
}
