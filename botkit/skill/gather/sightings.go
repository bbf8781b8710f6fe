package gather

import (
	"errors"
	"maps"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/supply"
)

// sureRange is how near the bot must be to a source that it no longer finds to be sure that it is gone, and not just out of view.
const sureRange = 32

// sourceKey tells apart the sources of a plan: a kind of block to dig, or a way to an item.
type sourceKey struct {
	block  *gamedata.Block
	item   *gamedata.Item
	method supply.Method
	smoked bool
}

func keyOfSource(source supply.Source) sourceKey { return sourceKey{block: source.Blocks[0]} }

func keyOfWay(way *supply.Way) sourceKey {
	return sourceKey{item: way.Item, method: way.Method, smoked: way.Smoked}
}

// sighting is where a source was last found. It is outOfView if the latest plan had only that to go by.
type sighting struct {
	pos       cube.Pos
	outOfView bool
}

// sightings keeps a job from forgetting a field when the way to a mine leads out of view of it.
type sightings map[sourceKey]sighting

func (known sightings) clone() sightings {
	copied := sightings{}
	maps.Copy(copied, known)
	return copied
}

// update records the outcome of a search from feet, and returns where the source is to be expected.
func (known sightings) update(key sourceKey, feet cube.Vec, at cube.Pos, found bool) (cube.Pos, bool) {
	last, seen := known[key]
	switch {
	case found:
		known[key] = sighting{pos: at}
	case seen && last.pos.Floor().Distance(feet) > sureRange:
		known[key] = sighting{last.pos, true}
		return last.pos, true
	default:
		delete(known, key)
	}
	return at, found
}

// returnToSource walks back to a step's source if that is out of view, and reports whether it had to.
func (e *obtainRun) returnToSource(step supply.Step) (bool, error) {
	var key sourceKey
	if step.Way != nil {
		key = keyOfWay(step.Way)
	} else {
		key = keyOfSource(step.Source)
	}
	last := e.sightings[key]
	if !last.outOfView {
		return false, nil
	}
	e.Progress("going back to %v for %s", last.pos, step.Item.Name)
	err := e.goNear(last.pos, sureRange/2)
	if !errors.Is(err, errToolWorn) {
		delete(e.sightings, key)
	}
	return true, err
}
