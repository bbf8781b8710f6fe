package dispatch

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"golang.org/x/time/rate"

	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

var errRevoked = errors.New("this token was revoked")

// Caller is the holder of one token, with its present rights and its limits. It is safe for concurrent use.
type Caller struct {
	// Name is that of its profile.
	Name string
	// Fingerprint identifies its token, and is empty for a local caller.
	Fingerprint string

	dispatcher *Dispatcher
	// isOwner is set for the owner in person, who needs nobody's approval.
	isOwner bool
	profile atomic.Pointer[access.Profile]
	// ctx ends when the token is revoked.
	ctx    context.Context
	cancel context.CancelCauseFunc

	calls     atomic.Pointer[rate.Limiter]
	running   atomic.Int32
	pages     pageStore
	onListing atomic.Pointer[func()]
}

func (d *Dispatcher) newCaller(fingerprint string, profile *access.Profile) *Caller {
	c := &Caller{Name: profile.Name, Fingerprint: fingerprint, dispatcher: d}
	c.ctx, c.cancel = context.WithCancelCause(d.ctx)
	c.setProfile(profile)
	return c
}

func (c *Caller) setProfile(profile *access.Profile) {
	limit := rate.Inf
	if profile.CallsPerMinute > 0 {
		limit = rate.Limit(profile.CallsPerMinute) / 60
	}
	c.calls.Store(rate.NewLimiter(limit, profile.CallsPerMinute))
	c.profile.Store(profile)
	c.listingChanged()
}

// Profile returns the caller's rights as they are now.
func (c *Caller) Profile() *access.Profile { return c.profile.Load() }

// Context ends when the token is revoked, or the dispatcher closed.
func (c *Caller) Context() context.Context { return c.ctx }

// Revoke ends the caller's calls, and refuses further ones.
func (c *Caller) Revoke() { c.cancel(errRevoked) }

// Bind returns a context that also ends when the token is revoked.
func (c *Caller) Bind(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	release := context.AfterFunc(c.ctx, func() { cancel(context.Cause(c.ctx)) })
	return ctx, func() {
		release()
		cancel(nil)
	}
}

// OnListingChange sets the one function that hears when Granted may have changed.
func (c *Caller) OnListingChange(changed func()) { c.onListing.Store(&changed) }

func (c *Caller) listingChanged() {
	if changed := c.onListing.Load(); changed != nil {
		(*changed)()
	}
}

// Grants reports whether the caller may now use the named tool.
func (c *Caller) Grants(name string) bool {
	t, ok := c.dispatcher.Catalog().Find(name)
	return ok && c.Profile().Grants(t.Access())
}

// Granted returns the part of the catalogue that the caller may now use.
func (c *Caller) Granted() tool.Set {
	all, profile := tool.Join(c.dispatcher.Catalog()), c.Profile()
	lacks := func(name string) bool { return !c.Grants(name) }
	return tool.Set{
		Tools:     c.foldCopies(slices.DeleteFunc(all.Tools, func(t tool.Tool) bool { return !profile.Grants(t.Access()) })),
		Resources: slices.DeleteFunc(all.Resources, func(r tool.Resource) bool { return lacks(r.Tool) }),
		Prompts:   slices.DeleteFunc(all.Prompts, func(p tool.Prompt) bool { return slices.ContainsFunc(p.Needs, lacks) }),
	}
}

// Complete suggests values of a resource's parameter, within the caller's rights and rate.
func (c *Caller) Complete(ctx context.Context, resource tool.Resource, typed string) []string {
	if resource.Complete == nil || !c.Grants(resource.Tool) || !c.calls.Load().Allow() {
		return nil
	}
	return resource.Complete(ctx, &tool.Call{Profile: c.Profile()}, typed)
}
