package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/anvil/region"
	"github.com/mcsteward/mcsteward/botkit/nbt"
)

const regionNote = "A region file, shown as one line for each chunk"

func isRegion(name string) bool { return hasExtension(name, "mca") }

// scanRegion sums up each chunk, since the whole would run to many megabytes.
func scanRegion(ctx context.Context, name string, file io.ReaderAt, visit visitor) error {
	pos, _ := region.ParseName(path.Base(name)) // Under another name, chunks count from its corner.
	// No folder is given for external chunks: they are other files, which the caller may not be allowed to read.
	f, err := region.New(file, pos, nil)
	if err != nil {
		return err
	}
	var summariser chunkSummariser
	for index, entry := range f.Header {
		if !entry.Exists() {
			continue
		}
		summary, err := summariser.describe(f, index)
		if errors.Is(err, region.ErrAbsent) {
			continue // The game has deleted it since.
		} else if err != nil {
			summary = fmt.Sprintf("damaged, or being written (%v)", err)
		}
		at, saved := pos.Chunk(index), time.Unix(int64(entry.Timestamp), 0).Format(time.DateTime)
		line := fmt.Sprintf("chunk %d, %d (blocks from %d, %d), saved %s: %s\n", at.X, at.Z, int(at.X)*16, int(at.Z)*16, saved, summary)
		if ctx.Err() != nil || !visit(piece{text: line}) {
			return context.Cause(ctx)
		}
	}
	visit(piece{isLast: true})
	return nil
}

// chunkSummariser keeps its buffers from one chunk to the next.
type chunkSummariser struct {
	reader  region.Reader
	decoder anvil.Decoder
}

func (s *chunkSummariser) describe(f *region.File, index int) (string, error) {
	pos := f.Pos.Chunk(index)
	stored, plain, err := s.reader.Read(f, index)
	if stored.External {
		return "over 1 MiB, so kept in " + region.ExternalName(pos), nil
	} else if err != nil {
		return "", err
	}
	size := humanize.IBytes(uint64(len(stored.Data)))
	chunk, err := s.decoder.Decode(pos, plain)
	if cause := errors.Unwrap(err); errors.Is(cause, anvil.ErrTooOld) {
		return size + "; " + cause.Error(), nil
	} else if err != nil {
		return "", cause // The line already gives the position.
	}
	parts := []string{size, fmt.Sprintf("DataVersion %d", chunk.DataVersion)}
	if chunk.Status != "" {
		parts = append(parts, fmt.Sprintf("status %.40q", chunk.Status))
	}
	if counts := countByID(chunk.EntityList); counts != "" {
		parts = append(parts, "Entities: "+counts)
	}
	if counts := countByID(chunk.BlockEntityList); counts != "" {
		parts = append(parts, "block_entities: "+counts)
	}
	return strings.Join(parts, "; "), nil
}

// countByID gives the commonest kinds in a list of entities, as in `2 "minecraft:cow"`.
func countByID(list nbt.Raw) string {
	const most = 8
	counts := map[string]int{}
	for entity := range list.Items() {
		counts[entity.Get("id").Text()]++
	}
	ids := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
	var parts []string
	for _, id := range ids[:min(len(ids), most)] {
		parts = append(parts, fmt.Sprintf("%d %.80q", counts[id], id))
	}
	if len(ids) > most {
		parts = append(parts, fmt.Sprintf("%d more kinds", len(ids)-most))
	}
	return strings.Join(parts, ", ")
}
