package files

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"

	"github.com/mcsteward/mcsteward/botkit/nbt"
)

// A region file holds 32 by 32 chunks, in sectors. The first sector says where
// each chunk is, and the second when it was saved.
const (
	regionSide  = 32
	sectorBytes = 4096
)

const regionNote = "A region file, shown as one line for each chunk"

func isRegion(name string) bool { return hasExtension(name, "mca") }

// scanRegion sums up each chunk, since the whole would run to many megabytes.
func scanRegion(ctx context.Context, name string, file io.ReaderAt, visit visitor) error {
	header := make([]byte, 2*sectorBytes)
	if count, err := file.ReadAt(header, 0); count == 0 && errors.Is(err, io.EOF) {
		return nil // The game leaves empty ones.
	} else if count < len(header) {
		return fmt.Errorf("the region's header is cut short: %w", err)
	}
	var regionX, regionZ int
	_, _ = fmt.Sscanf(path.Base(name), "r.%d.%d.", &regionX, &regionZ) // Under another name, chunks count from its corner.
	for i := range regionSide * regionSide {
		location, saved := binary.BigEndian.Uint32(header[4*i:]), binary.BigEndian.Uint32(header[sectorBytes+4*i:])
		if location == 0 {
			continue
		}
		x, z := regionX*regionSide+i%regionSide, regionZ*regionSide+i/regionSide
		summary, err := describeChunk(io.NewSectionReader(file, int64(location>>8)*sectorBytes, int64(location&0xff)*sectorBytes))
		if err != nil {
			summary = fmt.Sprintf("damaged, or being written (%v)", err)
		}
		line := fmt.Sprintf("chunk %d, %d (blocks from %d, %d), saved %s: %s\n", x, z, x*16, z*16, time.Unix(int64(saved), 0).Format(time.DateTime), summary)
		if ctx.Err() != nil || !visit(piece{text: line}) {
			return context.Cause(ctx)
		}
	}
	visit(piece{isLast: true})
	return nil
}

func describeChunk(sectors io.Reader) (summary string, err error) {
	var head struct {
		Length      uint32 // of the method and the data
		Compression byte
	}
	if err := binary.Read(sectors, binary.BigEndian, &head); err != nil {
		return "", err
	}
	const gzipped, deflated, plain, lz4, external = 1, 2, 3, 4, 0x80
	content := io.LimitReader(sectors, int64(head.Length)-1)
	switch method := head.Compression; {
	case method&external != 0:
		return "over 1 MiB, so kept in a .mcc file of its own", nil
	case method == lz4:
		return humanize.IBytes(uint64(head.Length)) + " of LZ4, which is not unpacked", nil
	case method == gzipped:
		content, err = gzip.NewReader(content)
	case method == deflated:
		content, err = zlib.NewReader(content)
	case method != plain:
		err = fmt.Errorf("unknown compression %d", method)
	}
	if err != nil {
		return "", err
	}
	data, err := io.ReadAll(io.LimitReader(content, MaxFileBytes+1))
	if err != nil {
		return "", err
	} else if len(data) > MaxFileBytes {
		return "over " + humanize.IBytes(MaxFileBytes) + " when unpacked", nil
	}
	chunk, err := nbt.ReadNamed(data)
	if err != nil {
		return "", err
	}
	parts := []string{humanize.IBytes(uint64(head.Length)), fmt.Sprintf("DataVersion %d", chunk.Get("DataVersion").Int())}
	if status := chunk.Get("Status").Text(); status != "" {
		parts = append(parts, fmt.Sprintf("status %.40q", status))
	}
	for _, list := range []string{"Entities", "block_entities"} {
		if counts := countByID(chunk.Get(list)); counts != "" {
			parts = append(parts, list+": "+counts)
		}
	}
	return strings.Join(parts, "; "), nil
}

// countByID gives the commonest kinds in a list of entities, as in `2 "minecraft:cow"`.
func countByID(list nbt.Tag) string {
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
