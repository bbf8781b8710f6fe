package world

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/internal/brief"
)

// Subject is the kind of thing that a search is for.
type Subject string

// The subjects.
const (
	Block  Subject = "block"
	Entity Subject = "entity"
	Item   Subject = "item"
	Text   Subject = "text"
)

// Query is a search.
type Query struct {
	Subject Subject
	// Wanted is ids or patterns between commas, a name, or for Text some words.
	Wanted     string
	Dimensions []*Dimension
	Area       Area
	// Near, if set, puts the nearest first, and not the largest. Flat leaves its height out.
	Near *cube.Pos
	Flat bool
	// Limit is the most hits to return, at least one.
	Limit int
	// Mask hides secrets in what players wrote, before it is searched.
	Mask func(string) string
}

// Hit is a chunk with blocks, an entity, or whatever holds items or text.
type Hit struct {
	Dimension string
	Pos       cube.Pos
	// Holder is the id of the block entity or entity, or "player NAME". It is "" for blocks.
	Holder string
	// Saved is set for a player.
	Saved time.Time
	Count int
	// What counts the blocks or items by their descriptions.
	What Tally
	// Text is an entity's name, or the text around the words.
	Text string
	// Distance is from Query.Near.
	Distance float64
}

// Found is the answer to a Query.
type Found struct {
	Coverage
	Hits []Hit
	// Places counts all hits, and Totals what they hold, by id.
	Places int
	Totals Tally
	// Unknown is what was typed and is none of the game's ids. Similar are ids that were not searched for, but may be meant.
	Unknown, Similar []string
}

// search is a Query under way.
type search struct {
	Query
	*scan
	matcher *matcher
	found   Found
}

// Find searches the finished chunks, and for items and text the players too.
func (s *Save) Find(ctx context.Context, query Query, progress Progress) (Found, error) {
	q := &search{Query: query, scan: &scan{save: s, area: query.Area}}
	if err := q.prepare(); err != nil {
		return Found{}, err
	}
	folders := map[Subject][]anvil.Folder{Block: {anvil.Blocks}, Entity: {anvil.Entities}}[q.Subject]
	if folders == nil {
		folders = []anvil.Folder{anvil.Blocks, anvil.Entities}
		q.searchPlayers(ctx)
	}
	files := q.list(q.Dimensions, folders...)
	if q.Subject == Entity {
		files = append(files, q.regionsWithoutEntityFiles(files)...)
	}
	err := q.run(ctx, files, progress, q.searchFile)
	q.found.Coverage, q.found.Unknown, q.found.Similar = q.finish(), q.matcher.unknown, q.matcher.similar
	return q.found, err
}

// regionsWithoutEntityFiles returns the land that may be from before 1.17, when
// entities were saved with the blocks. Reading it shows that they are not read.
func (q *search) regionsWithoutEntityFiles(entityFiles []regionFile) []regionFile {
	has := map[string]bool{}
	for _, file := range entityFiles {
		has[file.dimension.Path(anvil.Blocks, file.Pos)] = true
	}
	return slices.DeleteFunc(q.list(q.Dimensions, anvil.Blocks), func(file regionFile) bool { return has[file.Path] })
}

func (q *search) prepare() error {
	if q.Subject == Text {
		if q.matcher = (&matcher{words: strings.ToLower(oneLine(q.Wanted))}); q.matcher.words == "" {
			return errors.New("the text to look for is blank")
		}
		return nil
	}
	release, err := newestRelease()
	if err == nil {
		known := map[Subject]*gamedata.Names{Block: release.Blocks.Names(), Entity: release.Entities.Names(), Item: release.Items.Names()}
		q.matcher, err = newMatcher(q.Wanted, known[q.Subject])
	}
	return err
}

func (q *search) searchPlayers(ctx context.Context) {
	for p := range q.players(ctx) {
		if len(q.Dimensions) == len(q.save.Dimensions) && q.Near == nil || slices.ContainsFunc(q.Dimensions, func(d *Dimension) bool { return d.Label == p.dimension }) {
			q.searchHolder(Hit{Dimension: p.dimension, Pos: p.pos, Holder: "player " + p.name, Saved: p.saved}, p.data)
		}
	}
}

func (q *search) searchFile(w *worker, file regionFile) {
	wanted := map[*anvil.Block]bool{}
	for chunk := range w.chunks(file, nil) {
		switch label := file.dimension.Label; {
		case file.folder == anvil.Entities:
			for e := range chunk.Entities() {
				q.searchHolder(Hit{Dimension: label, Pos: e.Pos.Pos(), Holder: e.ID}, e.Data)
			}
		case !chunk.Full || q.Subject == Entity:
		case q.Subject == Block:
			if err := q.searchBlocks(w, chunk, label, wanted); err != nil {
				w.fail(file.Path, &anvil.ChunkError{Pos: chunk.Pos, Err: err})
			}
		default:
			for e := range chunk.BlockEntities() {
				q.searchHolder(Hit{Dimension: label, Pos: e.Pos, Holder: e.ID}, e.Data)
			}
		}
	}
}

// searchBlocks unpacks only the sections whose palette has a wanted block. wanted remembers which those are.
func (q *search) searchBlocks(w *worker, chunk *anvil.Chunk, label string, wanted map[*anvil.Block]bool) error {
	hit := Hit{Dimension: label}
	for i := range chunk.Sections {
		section := &chunk.Sections[i]
		// counts is by place in the palette, and -1 for a block that is not wanted.
		var counts []int
		for place, block := range section.Palette {
			matches, known := wanted[block]
			if !known {
				matches = q.matcher.matchesID(block.Name)
				wanted[block] = matches
			}
			if matches && counts == nil {
				counts = slices.Repeat([]int{-1}, len(section.Palette))
			}
			if matches {
				counts[place] = 0
			}
		}
		if counts == nil {
			continue
		}
		if err := section.Unpack(&w.indices); err != nil {
			return err
		}
		for index, place := range &w.indices {
			if counts[place] < 0 {
				continue
			}
			if pos := blockPos(chunk.Pos, section.Y, index); q.area.holds(pos) {
				if distance := q.distance(pos); hit.Count == 0 || distance < hit.Distance {
					hit.Pos, hit.Distance = pos, distance
				}
				counts[place]++
				hit.Count++
			}
		}
		for place, count := range counts {
			if count > 0 {
				hit.What.add(section.Palette[place].Name, count)
			}
		}
	}
	q.add(hit, hit.What)
	return nil
}

func blockPos(chunk cube.ColumnPos, sectionY, index int) cube.Pos {
	return cube.Pos{X: int(chunk.X)*16 + index&15, Y: sectionY*16 + index>>8, Z: int(chunk.Z)*16 + index>>4&15}
}

// searchHolder searches a block entity, an entity or a player, whose place is in hit.
func (q *search) searchHolder(hit Hit, data nbt.Raw) {
	if !q.area.holds(hit.Pos) {
		return
	}
	hit.Distance = q.distance(hit.Pos)
	switch q.Subject {
	case Entity:
		if name := q.masked(plainText(data.Get("CustomName"))); q.matcher.matchesID(hit.Holder) || q.matcher.matchesName(name, hit.Holder) {
			hit.Count, hit.Text = 1, brief.Text(name, longestName)
			q.add(hit, Tally{hit.Holder: 1})
		}
	case Item:
		var totals Tally
		eachStack(data, func(s stack) {
			if name := q.masked(s.name()); q.matcher.matchesID(s.id) || q.matcher.matchesName(name, s.id) {
				hit.Count += s.count
				hit.What.add(s.describe(name), s.count)
				totals.add(s.id, s.count)
			}
		})
		q.add(hit, totals)
	case Text:
		q.searchText(hit, hit.Holder, writingOn(data))
		eachStack(data, func(s stack) {
			if s.extras.Exists() {
				held := hit
				held.What = Tally{s.describe(""): s.count}
				q.searchText(held, s.id, oneLine(s.name()+" "+s.pages()))
			}
		})
	}
}

// These bound what a hit shows of a name, and of the text on each side of the words, in bytes and characters.
const (
	longestName = 60
	textAround  = 100
)

func (s stack) describe(name string) string {
	text := s.id
	if name != "" {
		text += fmt.Sprintf(" named %q", brief.Text(name, longestName))
	}
	if s.inside != "" {
		text += " in " + s.inside
	}
	return text
}

func (q *search) searchText(hit Hit, id, text string) {
	text = q.masked(text)
	before, _, found := strings.Cut(strings.ToLower(text), q.matcher.words)
	if !found {
		return
	}
	// Lower case keeps the number of characters, but not of bytes.
	letters, at := []rune(text), len([]rune(before))
	from, to := max(at-textAround, 0), min(at+len([]rune(q.matcher.words))+textAround, len(letters))
	hit.Count, hit.Text = 1, string(letters[from:to])
	if from > 0 {
		hit.Text = "…" + hit.Text
	}
	if to < len(letters) {
		hit.Text += "…"
	}
	q.add(hit, Tally{id: 1})
}

func (q *search) masked(text string) string {
	if text == "" {
		return ""
	}
	return q.Mask(text)
}

func (q *search) distance(pos cube.Pos) float64 {
	if q.Near == nil {
		return 0
	}
	if q.Flat {
		pos.Y = q.Near.Y
	}
	return pos.Vec().Distance(q.Near.Vec())
}

func (q *search) add(hit Hit, totals Tally) {
	if hit.Count == 0 {
		return
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	q.found.Places++
	q.found.Totals.addAll(totals)
	q.found.Hits = keepBest(q.found.Hits, hit, q.Limit, func(a, b Hit) int {
		return cmp.Or(cmp.Compare(a.Distance, b.Distance), b.Count-a.Count, cmp.Compare(a.Dimension, b.Dimension), comparePos(a.Pos, b.Pos))
	})
}
