// Package mcp serves a catalogue of tools over the Model Context Protocol, to
// callers that each have a profile.
package mcp

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"log/slog"
	"maps"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/audit"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

// Options configures a Service.
type Options struct {
	// Catalog holds the built-in definitions.
	Catalog tool.Set
	// Audit records calls and refusals; nil records nothing.
	Audit *audit.Log
	// OnRightsChanged, if set, hears of each profile that was revoked or
	// changed, so that work begun under its former rights can be stopped.
	OnRightsChanged func(profile string)
}

// Service owns the catalogue and a seat for each token. It is safe for concurrent use.
type Service struct {
	options Options
	// ctx ends with Close, and with it every seat and resource watcher.
	ctx     context.Context
	cancel  context.CancelFunc
	metrics metrics
	// catalog is the built-in definitions and the extensions' tools.
	catalog atomic.Pointer[tool.Set]
	// unaudited counts the calls under way. A WaitGroup would not do, as one may begin during Close.
	unaudited atomic.Int64

	mu         sync.RWMutex
	seats      map[string]*seat // by the token's fingerprint
	extensions map[string][]tool.Tool
}

// NewService returns a service that admits nobody until SetGrants is called.
func NewService(options Options) *Service {
	s := &Service{options: options, seats: map[string]*seat{}, extensions: map[string][]tool.Tool{}}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	s.catalog.Store(&options.Catalog)
	for _, resource := range options.Catalog.Resources {
		if resource.Watch != nil {
			safe.Go("watching "+resource.Path, func() { s.watch(resource) })
		}
	}
	return s
}

// closeGrace bounds the wait for a tool that ignores its cancellation.
const closeGrace = 2 * time.Second

// Close ends every call and session, and waits until those calls are in the audit log.
func (s *Service) Close() {
	s.cancel()
	for deadline := time.Now().Add(closeGrace); s.unaudited.Load() > 0 && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
}

// Fingerprint identifies a token without revealing it. Looking a token up by
// its fingerprint also takes a time that says nothing about the real ones.
func Fingerprint(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}

// SetGrants replaces the profiles, keyed by token, at once. A token that is
// gone loses its sessions and running calls; the others keep their sessions.
func (s *Service) SetGrants(profiles map[string]*access.Profile) {
	s.mu.Lock()
	defer s.mu.Unlock()
	former := s.seats
	s.seats = make(map[string]*seat, len(profiles))
	for token, profile := range profiles {
		id := Fingerprint(token)
		kept := former[id]
		if kept == nil || kept.name != profile.Name {
			s.seats[id] = newSeat(s, id, profile)
			continue
		}
		delete(former, id)
		s.seats[id] = kept
		if !reflect.DeepEqual(kept.profile.Load(), profile) {
			kept.setProfile(profile)
			s.rightsChanged(profile.Name)
		}
	}
	for _, revoked := range former {
		revoked.revoke()
		s.rightsChanged(revoked.name)
	}
}

func (s *Service) rightsChanged(profile string) {
	if s.options.OnRightsChanged != nil {
		s.options.OnRightsChanged(profile)
	}
}

// SetExtension replaces the tools that source offers, and tells clients. A
// tool whose name is taken is left out, so that no extension can pose as another.
func (s *Service) SetExtension(source string, tools []tool.Tool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.extensions[source] = tools
	catalog := tool.Join(s.options.Catalog)
	for _, source := range slices.Sorted(maps.Keys(s.extensions)) {
		for _, offered := range s.extensions[source] {
			if _, taken := catalog.Find(offered.Name); taken {
				slog.Warn("leaving out a tool whose name is taken", "tool", offered.Name, "from", source)
				continue
			}
			catalog.Tools = append(catalog.Tools, offered)
		}
	}
	s.catalog.Store(&catalog)
	for _, seat := range s.seats {
		seat.refreshListing()
	}
}

// seatOf returns the seat of the token with that fingerprint, or nil.
func (s *Service) seatOf(fingerprint string) *seat {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.seats[fingerprint]
}

// ProfileOf returns the name of the profile whose token has that fingerprint.
func (s *Service) ProfileOf(fingerprint string) (name string, ok bool) {
	if seat := s.seatOf(fingerprint); seat != nil {
		return seat.name, true
	}
	return "", false
}

func (s *Service) allSeats() []*seat {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return slices.Collect(maps.Values(s.seats))
}
