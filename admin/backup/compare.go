package backup

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/mcsteward/mcsteward/admin/files"
	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/internal/brief"
)

// A comparison sets one part beside what is on disk. It finds what changes, what is kept and what is risky.
type comparison struct {
	plan   *Plan
	part   *part
	filter filter
	// met are the paths in the part that are on disk.
	met map[string]bool
}

func (c *comparison) run(ctx context.Context) error {
	if err := c.visit(ctx, ".", len(c.part.files) > 0); err != nil {
		return err
	}
	for _, at := range slices.Sorted(maps.Keys(c.part.files)) {
		if !c.met[at] {
			if err := c.compare(at, nil); err != nil {
				return err
			}
		}
	}
	var kept []string
	for _, at := range c.part.keep {
		if name := path.Join(c.part.name, at); c.plan.permits(name) {
			kept = append(kept, name)
		}
	}
	if len(kept) > 0 {
		c.plan.note("Not in the backup, and kept as they are: %s.", brief.List(kept, mostListed))
	}
	return nil
}

// visit compares what is on disk at a path in the part, and below it. mayKeep is false where nothing can stay.
func (c *comparison) visit(ctx context.Context, at string, mayKeep bool) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	name, place := path.Join(c.part.name, at), filepath.Join(c.part.place, at)
	info, err := os.Lstat(place)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	theirs, isHeld := c.part.files[at]
	if c.met[at] = true; mayKeep && !isHeld && c.shouldKeep(name, place, info) {
		c.part.keep = append(c.part.keep, at)
		return nil
	}
	if c.filter.whyLeftOut(name, place, c.plan.worldOf(name) != "") != "" {
		c.part.movesLeftOut = true
	}
	if target, err := os.Stat(place); err == nil && target.IsDir() && !info.IsDir() && theirs.mode.IsDir() {
		if c.plan.permits(name) {
			c.plan.note("%s is a link to %s, and comes back as a plain folder. What it leads to stays where it is.", name, resolveLinks(place))
		}
		info, mayKeep = target, false
	}
	if err := c.compare(at, info); err != nil || !info.IsDir() {
		return err
	}
	entries, err := os.ReadDir(place)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if at != "." && !isServerEntry(entry.Name()) {
			c.part.movesLeftOut = true
		}
		if isServerEntry(entry.Name()) && entry.Name() != "session.lock" {
			if err := c.visit(ctx, path.Join(at, entry.Name()), mayKeep && (!isHeld || theirs.mode.IsDir())); err != nil {
				return err
			}
		}
	}
	return nil
}

// shouldKeep reports whether something that the backup lacks is not for the restore to remove:
// no backup holds it, or it is a world of its own, as Paper keeps them inside the main one from 26.1.
func (c *comparison) shouldKeep(name, place string, info fs.FileInfo) bool {
	world := c.plan.worldOf(name)
	if c.filter.whyLeftOut(name, place, world != "") != "" {
		return true
	}
	isDimension, _ := path.Match("dimensions/*/*", relativeName(name, world))
	isVanilla := slices.Contains([]string{"overworld", "the_nether", "the_end"}, path.Base(name)) && path.Base(path.Dir(name)) == "minecraft"
	return name == world || world != "" && isDimension && !isVanilla && !info.Mode().IsRegular()
}

// compare looks at one path. ours is nil if nothing is on disk there.
func (c *comparison) compare(at string, ours fs.FileInfo) error {
	name, place := path.Join(c.part.name, at), filepath.Join(c.part.place, at)
	theirs, isHeld := c.part.files[at]
	isComing, isGoing := isHeld && !theirs.mode.IsDir(), ours != nil && !ours.IsDir()
	if !isComing && !isGoing {
		return nil
	}
	if err := c.plan.checkPath(name); err != nil {
		return err
	}
	isRisky := c.mayBeRisky(name, theirs, isComing)
	if !isRisky && !c.plan.request.DryRun {
		return nil
	}
	change := FileChange{Name: name, Action: "replace"}
	switch {
	case !isGoing:
		change.Action = "add"
	case !isComing:
		change.Action = "remove"
	case theirs.mode.IsRegular() && ours.Mode().IsRegular():
		difference, err := theirs.compare(place)
		// Sizes and times can agree by chance, so a risky file is read all the same.
		if err != nil || !difference.Differs && (!isRisky || theirs.size > files.MaxFileBytes) {
			return err
		}
		if change.Chunks = difference.Chunks; isRisky && theirs.size <= files.MaxFileBytes {
			if other, err := theirs.read(); err != nil || bytes.Equal(other, readStart(place)) {
				return err
			}
		}
	case theirs.target != "":
		if target, _ := os.Readlink(place); target == theirs.target {
			return nil
		}
	}
	if !c.plan.permits(name) {
		change.Name, change.Hidden = "", true
	}
	if c.plan.Changes = append(c.plan.Changes, change); !isRisky {
		return nil
	}
	return c.judge(name, place, theirs, change)
}

// mayBeRisky leaves out what the game itself keeps in a world, and a data pack that only goes away.
func (c *comparison) mayBeRisky(name string, theirs sourceFile, isComing bool) bool {
	if c.plan.worldOf(name) != "" {
		return isComing && files.MayBeRiskyInWorld(name)
	}
	return theirs.target != "" || files.MayBeRisky(name)
}

func (c *comparison) judge(name, place string, theirs sourceFile, change FileChange) (err error) {
	var present, other []byte
	if change.Action != "add" {
		present = readStart(place)
	}
	reason := name + " is a link, which can lead to anything"
	if theirs.target == "" {
		switch {
		case change.Action == "remove":
		case theirs.size > files.MaxFileBytes || theirs.read == nil:
			// It is too large to compare, and is judged by its name and size.
			other = fmt.Append(make([]byte, files.MaxFileBytes), theirs.size)
		default:
			if other, err = theirs.read(); err != nil {
				return err
			}
			other = append([]byte{}, other...)
		}
		reason = files.RiskOfReplacing(name, present, other)
	}
	if reason == "" {
		return nil
	}
	if change.Hidden {
		reason = "a file that this profile may not see could hold code"
	}
	if !slices.Contains(c.plan.Risks[max(0, len(c.plan.Risks)-mostListed):], reason) {
		c.plan.Risks = append(c.plan.Risks, reason)
	}
	// Only what comes is bound: a running plugin may write its files again while the owner decides.
	fmt.Fprintf(c.plan.risked, "%q %s %q %x\n", name, change.Action, theirs.target, sha256.Sum256(other))
	return nil
}

// readStart returns as much of a file as is ever compared. It is never nil, and is empty if the file cannot be read.
func readStart(place string) []byte {
	data := bytes.NewBuffer([]byte{})
	if file, _, err := folder.OpenRegular(os.OpenFile, place); err == nil {
		defer file.Close()
		_, _ = data.ReadFrom(io.LimitReader(file, files.MaxFileBytes+1)) // A part differs from the whole, which errs towards asking.
	}
	return data.Bytes()
}
