// Package bigworld writes worlds of any size from the finished chunks of a real one.
//
// Every chunk is valid at its new position, with its block entities and ticks, and no two
// are equal. Terrain recurs across the world, but no compressed terrain recurs within a region
// of a world that has 512 chunks or more to draw on, so that no backup tool gains by it.
//
// It costs little more than writing the files: each chunk's terrain is compressed in advance,
// and only the few fields that depend on its position are added to the stream.
package bigworld

import (
	"bufio"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/mcsteward/mcsteward/botkit/anvil/region"
)

// savedAt is the time that the chunks carry, in Unix seconds.
const savedAt = 1_790_000_000

// World is a folder of region files that Write has made.
type World struct {
	// Dir holds the regions, which fill a square row by row from 0,0.
	Dir     string
	Regions []region.Pos
	Chunks  int

	source *Source
	seed   uint64
	// saves counts the rewrites of each chunk, by its number in the world.
	saves map[int]int
}

// ChunksFor returns how many chunks make region files of about so many bytes.
func (s *Source) ChunksFor(bytes int64) (chunks int) {
	var all int64
	for _, t := range s.templates {
		all += int64(len(t.terrain[0])+placedBytes+region.SectorBytes-1) / region.SectorBytes * region.SectorBytes
	}
	return int(bytes * int64(len(s.templates)) / all)
}

// Write puts so many chunks into the folder "region" of a world's folder. The same seed gives the same files.
func (s *Source) Write(worldDir string, chunks int, seed uint64) (*World, error) {
	w := &World{Dir: filepath.Join(worldDir, "region"), Chunks: chunks, source: s, seed: seed, saves: map[int]int{}}
	if err := os.MkdirAll(w.Dir, 0o755); err != nil {
		return nil, err
	}
	count := (chunks + region.Chunks - 1) / region.Chunks
	side := int(math.Ceil(math.Sqrt(float64(count))))
	for i := range count {
		w.Regions = append(w.Regions, region.Pos{X: int32(i % side), Z: int32(i / side)})
	}
	return w, w.eachRegion(w.writeRegion)
}

func (w *World) eachRegion(work func(number int) error) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for number := range w.Regions {
		group.Go(func() error { return work(number) })
	}
	return group.Wait()
}

func (w *World) path(number int) string { return filepath.Join(w.Dir, w.Regions[number].Name()) }

// chunksIn returns how many chunks a region has, and what makes each for a number of saves.
func (w *World) chunksIn(number int) (count int, build func(index, saves int) (region.Chunk, error)) {
	order := rand.New(rand.NewPCG(w.seed, uint64(number))).Perm(variants * len(w.source.templates))
	return min(region.Chunks, w.Chunks-number*region.Chunks), func(index, saves int) (region.Chunk, error) {
		drawn := order[index%len(order)]
		data, err := w.source.templates[drawn/variants].place(w.Regions[number].Chunk(index), (drawn+saves)%variants, saves)
		return region.Chunk{Index: index, Timestamp: savedAt + uint32(saves), Compression: region.Zlib, Data: data}, err
	}
}

func (w *World) writeRegion(number int) (err error) {
	count, build := w.chunksIn(number)
	chunks := make([]region.Chunk, count)
	for index := range chunks {
		if chunks[index], err = build(index, 0); err != nil {
			return err
		}
	}
	file, err := os.Create(w.path(number))
	if err != nil {
		return err
	}
	out := bufio.NewWriterSize(file, 1<<20)
	return errors.Join(region.Write(out, chunks), out.Flush(), file.Close())
}

// Rewrite saves a share of the chunks again, scattered at random, with later times and other compressed
// bytes throughout. Each stays in its sectors, unless it has outgrown them. It returns their count and bytes.
func (w *World) Rewrite(share float64, seed uint64) (chunks int, bytes int64, err error) {
	chosen := make([][]int, len(w.Regions))
	chunks = int(math.Round(share * float64(w.Chunks)))
	for _, chunk := range rand.New(rand.NewPCG(seed, w.seed)).Perm(w.Chunks)[:chunks] {
		w.saves[chunk]++
		chosen[chunk/region.Chunks] = append(chosen[chunk/region.Chunks], chunk%region.Chunks)
	}
	written := make([]int64, len(w.Regions))
	err = w.eachRegion(func(number int) (err error) {
		if len(chosen[number]) > 0 {
			written[number], err = w.rewriteRegion(number, chosen[number])
		}
		return err
	})
	for _, count := range written {
		bytes += count
	}
	return chunks, bytes, err
}

// Rewritten counts the chunks that Rewrite has saved again, however often.
func (w *World) Rewritten() int { return len(w.saves) }

func (w *World) rewriteRegion(number int, indexes []int) (bytes int64, err error) {
	file, err := os.OpenFile(w.path(number), os.O_RDWR, 0)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	var header region.Header
	info, err := file.Stat()
	if err = errors.Join(err, header.Read(file)); err != nil {
		return 0, err
	}
	end := uint32(info.Size() / region.SectorBytes)
	_, build := w.chunksIn(number)
	for _, index := range indexes {
		chunk, err := build(index, w.saves[number*region.Chunks+index])
		if err != nil {
			return 0, err
		}
		data, entry := chunk.Append(nil), &header[index]
		data = append(data, make([]byte, -len(data)&(region.SectorBytes-1))...)
		sectors := uint8(len(data) / region.SectorBytes)
		if sectors > entry.Sectors {
			entry.Sector, end = end, end+uint32(sectors)
		}
		entry.Sectors, entry.Timestamp, bytes = sectors, chunk.Timestamp, bytes+int64(len(chunk.Data))
		if _, err := file.WriteAt(data, entry.Offset()); err != nil {
			return 0, err
		}
	}
	_, err = file.WriteAt(header.Append(nil), 0)
	return bytes, err
}
