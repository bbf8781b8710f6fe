package action

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/world"
)

// namedPlaces is how many places are kept for each kind of broken block.
const namedPlaces = 4

// Broken is the blocks of one kind that a bot has broken.
type Broken struct {
	Block string `json:"block"`
	Count int    `json:"count"`
	// Unconfirmed counts those of them that the server never confirmed, as when the bot was stopped first.
	Unconfirmed int `json:"unconfirmed,omitempty"`
	// At holds the first few places.
	At []cube.Pos `json:"at"`
}

func (b Broken) String() string {
	places := make([]string, len(b.At))
	for i, pos := range b.At {
		places[i] = pos.String()
	}
	text := fmt.Sprintf("%d %s at %s", b.Count, b.Block, strings.Join(places, ", "))
	if b.Count > len(b.At) {
		text = fmt.Sprintf("%d %s, first at %s", b.Count, b.Block, places[0])
	}
	if b.Unconfirmed > 0 {
		text += fmt.Sprintf(" (%d unconfirmed)", b.Unconfirmed)
	}
	return text
}

// Breakage lists broken blocks by kind, in the order in which each kind was first broken. It never changes.
type Breakage []Broken

// Plus returns the sum of the two.
func (b Breakage) Plus(more Breakage) Breakage {
	sum := slices.Clone(b)
	for _, added := range more {
		i := slices.IndexFunc(sum, func(known Broken) bool { return known.Block == added.Block })
		if i < 0 {
			sum = append(sum, added)
			continue
		}
		at := slices.Concat(sum[i].At, added.At)
		sum[i] = Broken{added.Block, sum[i].Count + added.Count, sum[i].Unconfirmed + added.Unconfirmed, at[:min(len(at), namedPlaces)]}
	}
	return sum
}

func (b Breakage) String() string {
	kinds := make([]string, len(b))
	for i, broken := range b {
		kinds[i] = broken.String()
	}
	return strings.Join(kinds, "; ")
}

// noteBroken charges a block to the bot's task, even if a reflex broke it. An idle bot's goes to its events.
func (a *Actor) noteBroken(pos cube.Pos, state gamedata.State, confirmed bool) {
	broken := Broken{Block: a.Data.Block(state).Name, Count: 1, At: []cube.Pos{pos}}
	if !confirmed {
		broken.Unconfirmed = 1
	}
	if task := a.pilot.task; task != nil {
		task.broken = task.broken.Plus(Breakage{broken})
	} else {
		a.pilot.client.Events.Note("broke " + broken.String())
	}
}

// confirmBroken notes that a drop has proved an unconfirmed dig.
func (a *Actor) confirmBroken(block string) {
	if task := a.pilot.task; task != nil {
		task.broken = task.broken.Plus(Breakage{{Block: block, Unconfirmed: -1}})
	}
}

// noteKnockedOff notes what went with the block at pos, such as a torch on its side or a cactus on top.
func (a *Actor) noteKnockedOff(pos cube.Pos, before *world.View) {
	for _, face := range cube.Faces {
		for last, next := pos, pos.Side(face); a.Knows(next); last, next = next, next.Side(face) {
			was := before.Block(next)
			if a.Data.Flags(was).Has(gamedata.IsAir|gamedata.Liquid|gamedata.Solid|gamedata.Falls) || !a.FlagsAt(next).Has(gamedata.IsAir|gamedata.Liquid) {
				break
			}
			if other, joined := a.Data.OtherHalf(next, was); !joined || other != last {
				a.noteBroken(next, was, true)
			}
		}
	}
}
