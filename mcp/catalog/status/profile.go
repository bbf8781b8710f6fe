package status

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/mcsteward/mcsteward/admin/health"
	"github.com/mcsteward/mcsteward/admin/jvm"
	"github.com/mcsteward/mcsteward/admin/profile"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/tool"
)

type profileArgs struct {
	Seconds int `json:"seconds" default:"10" min:"1" max:"40" doc:"1 to 40"`
}

func profileTool(watcher *health.Watcher) tool.Tool {
	return tool.DefineTyped(tool.Spec{
		Name: "server_profile", Toolset: access.Monitoring, Effect: tool.Reads,
		Description: "Sample the running server, and say which plugin or mod and which kind of work takes the tick, with heap and GC figures. " +
			"Use it while the server lags; server_history has the causes of past spikes.",
	}, func(ctx context.Context, call *tool.Call, args profileArgs) (Profile, error) {
		call.Report(tool.Progress{Message: fmt.Sprintf("sampling for %d s", args.Seconds)})
		taken, err := watcher.Profile(ctx, time.Duration(args.Seconds)*time.Second)
		if errors.Is(err, jvm.ErrNotJVM) || errors.Is(err, jvm.ErrAttachOff) {
			err = fmt.Errorf("no profile can be taken: %w. server_status gives the tick time, and server_diagnose what the log shows", err)
		}
		return Profile{taken, watcher.Readings().Heap}, err
	})
}

// Profile is what took the tick.
type Profile struct {
	profile.Profile
	// Heap is nil if it has not been read yet.
	Heap *health.Heap
}

// Shares that are smaller than leastShare, or past mostShares, are only summed up.
const mostShares, leastShare = 6, 0.02

func (p Profile) String() string {
	const roomy = 0.5
	lines := []string{fmt.Sprintf("The main thread was busy for %.0f%% of %.1f s, which is about %.1f ms of each 50 ms tick.", 100*p.Busy, p.Length.Seconds(), 50*p.Busy)}
	if p.Busy > 0.97 {
		lines[0] = fmt.Sprintf("The main thread was busy for all of %.1f s, so the server is not keeping up.", p.Length.Seconds())
	}
	if p.FromDumps != "" {
		lines = append(lines, fmt.Sprintf("That rests on %d thread dumps, since %s.", p.Dumps, p.FromDumps))
	}
	if len(p.Culprits) > 0 {
		lines = append(append(lines, "Its busy time, by plugin or mod:"), listShares(p.Culprits, describeCulprit)...)
	}
	if slices.ContainsFunc(p.Kinds, func(s profile.Share) bool { return s.Doing != "" && s.Part >= leastShare }) {
		lines = append(append(lines, "By kind of work:"), listShares(p.Kinds, func(s profile.Share) string { return cmp.Or(s.Doing, "other work") })...)
	}
	if p.BackgroundCores >= 0.1 {
		lines = append(append(lines, fmt.Sprintf("Other threads kept about %.1f cores busy:", p.BackgroundCores)), listShares(p.Background, describeCulprit)...)
	}
	if p.Heap != nil {
		lines = append(lines, "Heap: "+describeHeap(*p.Heap))
	}
	if p.GC != nil {
		lines = append(lines, "GC: "+describeGC(*p.GC, p.Length))
	}
	if p.Busy < roomy {
		lines = append(lines, "The server has time to spare. If it lags at other times, server_history has the spikes.")
	} else if next := p.nextStep(); next != "" {
		lines = append(lines, "Next: "+next+".")
	}
	return strings.Join(lines, "\n")
}

func (p Profile) nextStep() string {
	const large = 0.25
	for _, share := range p.Culprits {
		if share.Culprit != "" && share.Part >= large {
			return "update " + share.Culprit + " or look at its settings; setting it aside with plugin_toggle and restarting shows whether it is the cause"
		}
	}
	for _, share := range p.Kinds {
		if share.Helps != "" && share.Part >= large {
			return share.Helps
		}
	}
	return ""
}

func describeCulprit(s profile.Share) string {
	detail := strings.Trim(s.Method+", "+s.Doing, ", ")
	if detail != "" {
		detail = " (above all " + detail + ")"
	}
	return cmp.Or(s.Culprit, "the game itself") + detail
}

func listShares(shares []profile.Share, describe func(profile.Share) string) (lines []string) {
	for i, share := range shares {
		if i == mostShares || share.Part < leastShare {
			rest := 0.0
			for _, small := range shares[i:] {
				rest += small.Part
			}
			return append(lines, fmt.Sprintf("  %d more: %.0f%%", len(shares)-i, 100*rest))
		}
		lines = append(lines, fmt.Sprintf("  %d. %s: %.0f%%", i+1, describe(share), 100*share.Part))
	}
	return lines
}

func describeHeap(heap health.Heap) string {
	return fmt.Sprintf("%s of %s in use, with garbage; %s at its lowest in the last minute", size(heap.Used), size(heap.Max), size(heap.Least))
}

func describeGC(gc profile.GC, length time.Duration) string {
	if gc.Collections == 0 {
		return "no collection in that time"
	}
	return fmt.Sprintf("%d collection(s) paused the server for %.0f ms (%.1f%% of the time), the longest for %.1f ms; the last left %s in use",
		gc.Collections, gc.Paused.Seconds()*1000, 100*float64(gc.Paused)/float64(length), gc.Longest.Seconds()*1000, size(gc.HeapAfter))
}

func size(bytes int64) string { return humanize.IBytes(uint64(max(bytes, 0))) }
