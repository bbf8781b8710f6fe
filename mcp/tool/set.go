package tool

import (
	"context"
	"slices"

	"github.com/mcsteward/mcsteward/mcp/access"
)

// Set is a group of definitions, such as one family.
type Set struct {
	Tools     []Tool
	Resources []Resource
	Prompts   []Prompt
	// PageTools serve the owner's page alone, and only read. No client lists or reaches them. The page
	// calls them many times a second, so they have no rate limit, and only a refusal is audited.
	PageTools []Tool
}

// Join returns the definitions of all sets, in order.
func Join(sets ...Set) Set {
	var all Set
	for _, set := range sets {
		all.Tools = append(all.Tools, set.Tools...)
		all.Resources = append(all.Resources, set.Resources...)
		all.Prompts = append(all.Prompts, set.Prompts...)
		all.PageTools = append(all.PageTools, set.PageTools...)
	}
	return all
}

// Find returns the tool with that name or alias, in any accepted spelling.
func (s Set) Find(name string) (Tool, bool) {
	name = CanonicalName(name)
	for _, t := range s.Tools {
		if t.Name == name || slices.Contains(t.Aliases, name) {
			return t, true
		}
	}
	return Tool{}, false
}

// Names lists the tools' names.
func (s Set) Names() []string {
	names := make([]string, len(s.Tools))
	for i, t := range s.Tools {
		names[i] = t.Name
	}
	return names
}

// Resource offers a tool's text under a URI. Reading it calls the tool, so the
// same policy and audit apply.
type Resource struct {
	// Path follows the scheme, as in "fs/read".
	Path        string
	Description string
	// Tool names the tool that answers.
	Tool string
	// Param names the tool's argument that the URI's query carries, if any.
	Param string
	// Complete, if set, suggests values of Param that continue typed.
	Complete func(ctx context.Context, call *Call, typed string) []string
	// Watch, if set, runs until ctx ends and calls changed with the value of
	// Param whose content changed, or "" for every value. changed never blocks.
	Watch func(ctx context.Context, changed func(value string))
	// Concerns, if set, says whether a profile that has subscribed to one value
	// hears of a change in another. Without it the two must be the same.
	Concerns func(profile *access.Profile, subscribed, changed string) bool
}

// Prompt is a ready request for a common job.
type Prompt struct {
	Name        string
	Description string
	// Needs names the tools without which a profile is not offered the prompt.
	Needs []string
	Text  string
}
