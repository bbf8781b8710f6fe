package edit

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"github.com/mcsteward/mcsteward/admin/backup"
	"github.com/mcsteward/mcsteward/admin/world"
	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/anvil/region"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/internal/job"
)

const tick = 50 * time.Millisecond

// PruneRequest asks for the chunks near which players have spent less than InhabitedUnder to be removed.
type PruneRequest struct {
	// Dimension is a label, as world.Save.Dimension takes it.
	Dimension      string
	InhabitedUnder time.Duration
}

// Kept counts the chunks that a prune keeps for one reason.
type Kept struct {
	Reason string
	Chunks int
}

// PruneChanges is what a prune removes and keeps.
type PruneChanges struct {
	// Removed of the dimension's Chunks go. Both include unfinished ones.
	Removed, Chunks int
	// Freed is how many bytes the files shrink by.
	Freed int64
	Kept  []Kept
	// Claims counts the areas of plugins that were read.
	Claims int
	// Unreadable names the files that might have spared more, each with the cause.
	Unreadable []string
}

// PrunePlan is a prune that has been worked out. Making one changes nothing, and it does not change.
type PrunePlan struct {
	PruneRequest
	PruneChanges

	dimension *world.Dimension
	regions   []*surveyed
	byPos     map[region.Pos]*surveyed
	files     []backup.EditedFile
	// overestimate is by how many bytes the files that have been written are smaller than planned.
	overestimate atomic.Int64
}

// PlanPrune works out a prune, as the files stand now.
func (e *Editor) PlanPrune(ctx context.Context, request PruneRequest, progress world.Progress) (*PrunePlan, error) {
	return e.planPrune(ctx, request, nil, progress)
}

// planPrune removes only what approved does too, unless that is nil.
func (e *Editor) planPrune(ctx context.Context, request PruneRequest, approved *PrunePlan, progress world.Progress) (*PrunePlan, error) {
	save, d, err := e.open(request.Dimension)
	if err != nil {
		return nil, err
	} else if approved != nil && approved.Folder() != d.Dir {
		return nil, fmt.Errorf("%s is now the folder %s, and no longer %s", d.Label, d.Dir, approved.Folder())
	}
	if err := checkTimeIsCounted(e.Folder.FS(), d); err != nil {
		return nil, err
	}
	regions, err := d.Regions(anvil.Blocks)
	if err != nil {
		return nil, err
	}
	p := &PrunePlan{PruneRequest: request, dimension: d, regions: make([]*surveyed, len(regions)), byPos: map[region.Pos]*surveyed{}}
	err = inParallel(ctx, len(regions), "reading the chunks", progress, func(ctx context.Context, i int) error {
		p.regions[i] = survey(ctx, d, regions[i].Pos, int64((request.InhabitedUnder+tick-1)/tick))
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, s := range p.regions {
		p.byPos[s.pos] = s
	}
	p.spareSpawn()
	p.spareForced()
	p.sparePlayers(save)
	p.spareAreas(save, e.ProtectedAreas())
	p.spareClaims(e.Folder.FS())
	p.spareMargins()
	p.tally(approved)
	for _, s := range p.regions {
		if err := cmp.Or(context.Cause(ctx), p.planFiles(s)); err != nil {
			return nil, err
		}
	}
	return p, nil
}

func (p *PrunePlan) tally(approved *PrunePlan) {
	var counts [reasons]int
	for _, s := range p.regions {
		for index := range s.chunks {
			if s.chunks[index] == removable && approved != nil && (approved.byPos[s.pos] == nil || approved.byPos[s.pos].chunks[index] != removable) {
				s.chunks[index] = Unapproved
			}
			counts[s.chunks[index]]++
		}
	}
	p.Removed, p.Chunks = counts[removable], len(p.regions)*region.Chunks-counts[absent]
	for reason := Unread; reason < reasons; reason++ {
		if counts[reason] > 0 {
			p.Kept = append(p.Kept, Kept{reason.String(), counts[reason]})
		}
	}
}

// planFiles lists the new files of a region. One that would be empty is removed.
func (p *PrunePlan) planFiles(s *surveyed) error {
	if !slices.Contains(s.chunks[:], removable) {
		return nil
	}
	reader := regionReader{dimension: p.dimension, pos: s.pos}
	defer reader.close()
	for _, folder := range folders {
		f, err := reader.file(folder)
		if err != nil {
			return err
		}
		file, removed := backup.EditedFile{Name: p.dimension.Path(folder, s.pos)}, 0
		for index := 0; f != nil && index < region.Chunks; index++ {
			if entry := f.Header[index]; entry.Exists() && s.chunks[index] == removable {
				removed++
			} else {
				file.Bytes += int64(entry.Sectors) * region.SectorBytes
			}
		}
		if removed == 0 {
			continue
		} else if file.Bytes > 0 {
			file.Bytes += region.HeaderBytes
			file.Write = func(_ context.Context, out *os.File) error { return p.writeRegion(out, s, file) }
		}
		p.files, p.Freed = append(p.files, file), p.Freed+sizeOf(p.dimension, file.Name)-file.Bytes
	}
	for index, reason := range &s.chunks {
		for _, name := range s.external[index] {
			if reason == removable {
				p.files, p.Freed = append(p.files, backup.EditedFile{Name: name}), p.Freed+sizeOf(p.dimension, name)
			}
		}
	}
	return nil
}

// writeRegion copies the chunks that stay, as they are stored and without gaps.
func (p *PrunePlan) writeRegion(out *os.File, s *surveyed, file backup.EditedFile) error {
	old, err := region.Open(p.dimension.FS, file.Name)
	if err != nil {
		return err
	}
	defer old.Close()
	var buffer []byte
	writer := region.NewWriter(out)
	for index, reason := range &s.chunks {
		if reason == removable {
			continue
		}
		chunk, err := old.Stored(index, &buffer)
		if err == nil {
			err = writer.Put(chunk)
		}
		if err != nil && !errors.Is(err, region.ErrAbsent) {
			return &anvil.ChunkError{Pos: s.pos.Chunk(index), Err: err}
		}
	}
	size, err := writer.Finish()
	p.overestimate.Add(file.Bytes - size)
	return err
}

// Folder returns the dimension's folder.
func (p *PrunePlan) Folder() string { return p.dimension.Dir }

// CheckPermitted fails unless permits, which may be nil, allows every file that the prune changes.
func (p *PrunePlan) CheckPermitted(permits func(string) bool) error {
	return checkPermitted(p.files, permits)
}

// Removals returns the chunks that go.
func (p *PrunePlan) Removals() []cube.ColumnPos {
	chunks := make([]cube.ColumnPos, 0, p.Removed)
	for _, s := range p.regions {
		for index, reason := range &s.chunks {
			if reason == removable {
				chunks = append(chunks, s.pos.Chunk(index))
			}
		}
	}
	return chunks
}

// Fingerprint changes whenever the chunks that go do.
func (p *PrunePlan) Fingerprint() string {
	sum := sha256.New()
	_ = binary.Write(sum, binary.BigEndian, p.Removals()) // A hash takes everything.
	return fmt.Sprintf("%s %x", p.Folder(), sum.Sum(nil))
}

// Prune stops the server, after a countdown of warn if anyone is online, and starts it again afterwards. Meanwhile it
// plans again, and removes the chunks that both plans would.
func (e *Editor) Prune(ctx context.Context, running *job.Job, approved *PrunePlan, warn time.Duration) (changes PruneChanges, outcome Outcome, err error) {
	var plan *PrunePlan
	outcome, err = e.change(ctx, running, "a prune", warn, func(ctx context.Context, progress world.Progress) (edit backup.Edit, err error) {
		if plan, err = e.planPrune(ctx, approved.PruneRequest, approved, progress); err != nil {
			return edit, err
		}
		if unread := slices.DeleteFunc(slices.Clone(plan.Unreadable), func(line string) bool { return slices.Contains(approved.Unreadable, line) }); len(unread) > 0 {
			return edit, fmt.Errorf("%d files that say what to spare can no longer be read", len(unread))
		}
		return backup.Edit{Reason: "prune", Files: plan.files, Shrinks: true}, nil
	})
	if err == nil {
		changes = plan.PruneChanges
		changes.Freed += plan.overestimate.Load()
	}
	return changes, outcome, err
}
