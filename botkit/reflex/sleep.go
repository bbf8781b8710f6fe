package reflex

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/inventory"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

const (
	bedRange = 24
	// bedSearchPause is the time between two looks for a bed.
	bedSearchPause = 5 * time.Second
	// stepOutPause is about a night, so that a bot whose leaving did not help does not come and go.
	stepOutPause = 10 * time.Minute
	// ownerDistance is how near to a bed a player is taken to want it.
	ownerDistance = 6
	// lastBedtime is when beds stop working.
	lastBedtime = 23_450
)

// Sleep has an idle bot go to bed at night, in one that it carries or was told to use.
func Sleep() action.Reflex {
	return action.Reflex{Notice: noticeBedtime, RestTicks: 600, Post: action.LeavesPost, IdleOnly: true}
}

// StepOut has an idle bot that cannot sleep leave the server for a few seconds, if only idle bots keep players from skipping the night.
func StepOut() action.Reflex { return action.Reflex{Notice: noticeSleepers, IdleOnly: true} }

// readyForBed reports whether the bot has been idle long enough. It hurries for those who are in bed.
func readyForBed(s action.Situation) bool {
	return s.IdleTicks >= restlessTicks || s.SleepersLacking > 0 && s.IdleTicks >= restlessTicks/4
}

func noticeSleepers(s action.Situation) (func(*action.Actor) error, string) {
	c, support := campOf(s), s.Support
	if s.SleepersLacking == 0 || !dark(s.State) || s.DayTime < dusk || s.Sleeping || !readyForBed(s) || time.Since(c.steppedOut) < stepOutPause ||
		support.StepOut == nil || support.IdleAwake() < s.SleepersLacking {
		return nil, ""
	}
	return func(*action.Actor) error {
		c.steppedOut = time.Now()
		support.StepOut()
		return nil
	}, "making way for those who sleep"
}

func noticeBedtime(s action.Situation) (func(*action.Actor) error, string) {
	c := campOf(s)
	if !dark(s.State) || s.DayTime < dusk || s.DayTime > lastBedtime || !readyForBed(s) || s.Sleeping || time.Now().Before(c.nextSearch) ||
		c.sheltered(s.Senses) || s.May(action.Using) != nil || s.Vehicle != proto.NoEntity {
		return nil, ""
	}
	c.nextSearch = time.Now().Add(bedSearchPause)
	if item, foot, facing := placeForOwnBed(s.Senses); item != nil {
		return func(a *action.Actor) error {
			defer c.beginWork()()
			c.record(a.Senses, change{pos: foot, block: item.Places, placed: true})
			if _, err := action.Place(a, foot, action.PlaceOptions{Item: item, Properties: map[string]string{"facing": facing.String()}}); err != nil {
				action.NoteRefusal(a.Senses, err)
				return err
			}
			return c.lieDown(a, foot)
		}, "going to sleep in its own bed"
	}
	if bed, free := assignedBed(s.Senses); free && !playerBeside(s.Senses, bed) {
		return func(a *action.Actor) error { return c.lieDown(a, bed) }, "going to sleep"
	}
	return nil, ""
}

func (c *camp) lieDown(a *action.Actor, bed cube.Pos) error {
	if _, err := action.UseBlock(a, bed, nil); err != nil {
		return err
	}
	asleep, err := a.Until(10, func() bool { return a.Sleeping })
	if c.bed, c.inBed = bed, asleep; !asleep {
		return cmp.Or(err, errors.New("the server did not let the bot sleep"))
	}
	return nil
}

// assignedBed returns the bed that the bot was last told to use, if that is near and free.
// Any other may be a player's, and the game does not say whose a bed is.
func assignedBed(s action.Senses) (cube.Pos, bool) {
	bed, used := action.LastBed(s)
	return bed, used && bed.Floor().Distance(s.Body.Pos) <= bedRange && s.KindAt(bed).Is(gamedata.Bed) &&
		s.Data.Property(s.World.Block(bed), "occupied") == "false" && s.MayChange(bed) == nil
}

// playerBeside reports whether a player who is awake stands by the bed.
func playerBeside(s action.Senses, bed cube.Pos) bool {
	return slices.ContainsFunc(s.Entities, func(e client.Entity) bool {
		asleep := s.KindAt(e.Pos.Pos()).Is(gamedata.Bed) && s.Data.Property(s.World.Block(e.Pos.Pos()), "occupied") == "true"
		return e.Type.Category == gamedata.Player && !asleep && e.Pos.Distance(bed.Floor()) < ownerDistance
	})
}

// bedWanted reports whether the bot lies in a bed that it did not set down, and a player has come to it.
func bedWanted(s action.Senses, c *camp) bool {
	return len(c.changes) == 0 && playerBeside(s, c.bed)
}

// placeForOwnBed returns a bed that the bot carries, and room for it beside the bot. item is nil if either is lacking.
func placeForOwnBed(s action.Senses) (item *gamedata.Item, foot cube.Pos, facing cube.Face) {
	for _, stack := range s.Inventory.Carried() {
		if kind := s.Data.Item(stack.Item); kind.Places != nil && kind.Places.Is(gamedata.Bed) && !inventory.Precious(stack) {
			item = kind
		}
	}
	fits := func(pos cube.Pos) bool {
		flags := s.FlagsAt(pos)
		return flags.Has(gamedata.IsAir|gamedata.Replaceable) && !flags.Has(gamedata.Water|gamedata.Lava) &&
			s.FlagsAt(pos.Side(cube.Down)).Has(gamedata.Solid) && s.FlagsAt(pos.Side(cube.Up)).Has(gamedata.Passable) &&
			action.MayAlter(s, action.Placing, pos) == nil && unprotected(s, pos) && s.May(action.Digging) == nil
	}
	for _, facing := range cube.Sides {
		if foot := s.Body.Pos.Pos().Side(facing); item != nil && fits(foot) && fits(foot.Side(facing)) {
			return item, foot, facing
		}
	}
	return nil, foot, facing
}
