package action

import (
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/path"
)

// noteSteps publishes the rest of a walk. It is called each tick, and copies only when a step was made or added.
func (s Senses) noteSteps(steps []path.Step) {
	if s.memory == nil {
		return
	}
	if known := s.memory.ahead.Load(); known != nil && len(*known) == len(steps) {
		return
	}
	places := make([]cube.Pos, len(steps))
	for i, step := range steps {
		places[i] = step.Feet.Pos()
	}
	s.memory.ahead.Store(&places)
}

// PathAhead returns the blocks through which the walk under way is planned to lead. The caller must not change them.
// A sight-only caller gets none, since they would tell of land that is out of sight.
func (s Senses) PathAhead() []cube.Pos {
	if s.memory == nil || s.SightOnly {
		return nil
	}
	if places := s.memory.ahead.Load(); places != nil {
		return *places
	}
	return nil
}
