// Package mcp serves a dispatcher's tools over the Model Context Protocol, on HTTP and stdio.
package mcp

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"sync"

	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/mcp/audit"
	"github.com/mcsteward/mcsteward/mcp/dispatch"
)

// Service holds the MCP sessions of a dispatcher's callers. They end when a
// token is revoked or the dispatcher is closed. It is safe for concurrent use.
type Service struct {
	dispatcher *dispatch.Dispatcher
	audit      *audit.Log
	metrics    metrics

	mu     sync.Mutex
	tokens map[*dispatch.Caller]*tokenState
}

// NewService serves dispatcher. log, which may be nil, records failed logins.
func NewService(dispatcher *dispatch.Dispatcher, log *audit.Log) *Service {
	s := &Service{dispatcher: dispatcher, audit: log, tokens: map[*dispatch.Caller]*tokenState{}}
	for _, resource := range dispatcher.Catalog().Resources {
		if resource.Watch != nil {
			safe.Go("watching "+resource.Path, func() { s.watch(resource) })
		}
	}
	return s
}

// Fingerprint identifies a token without revealing it. Looking a token up by
// its fingerprint also takes a time that says nothing about the real ones.
func Fingerprint(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}

// tokenOf returns the state of the token with that fingerprint, or nil.
func (s *Service) tokenOf(fingerprint string) *tokenState {
	if caller := s.dispatcher.Caller(fingerprint); caller != nil {
		return s.stateOf(caller)
	}
	return nil
}

func (s *Service) stateOf(caller *dispatch.Caller) *tokenState {
	s.mu.Lock()
	defer s.mu.Unlock()
	state := s.tokens[caller]
	if state == nil {
		state = &tokenState{Caller: caller, service: s, largeBodies: make(chan struct{}, maxLargeBodies)}
		s.tokens[caller] = state
		caller.OnListingChange(state.refreshListing)
		context.AfterFunc(caller.Context(), func() { s.forget(state) })
	}
	return state
}

func (s *Service) forget(state *tokenState) {
	state.closeSessions()
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.tokens, state.Caller)
}

func (s *Service) allTokens() []*tokenState {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Values(s.tokens))
}
