package players

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/join"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/internal/lazy"
)

const overworld = "minecraft:overworld"

// Locate asks the server where an online player is, and nothing else about them.
// Each command is logged, so it takes only one while they stay in their dimension.
func (d *Directory) Locate(ctx context.Context, name string) (dimension string, pos cube.Vec, err error) {
	target := name
	if !join.IsAccountName(name) { // A command would take other characters for syntax.
		player, err := d.Get(ctx, name)
		if err != nil {
			return "", pos, err
		}
		target = player.UUID.String()
	}
	run, _ := d.tracker.traits()
	if run.foreign {
		return "", pos, errUnreadable
	}
	expected := d.dimensions.last(target)
	var where, world nbt.Tag
	if !run.lacksMatch {
		world = nbt.String(expected)
		if where, err = d.askPosIn(ctx, target, expected); err != nil {
			return "", pos, err
		}
	}
	if !where.Exists() {
		if where, err = d.askPath(ctx, target, "Pos", nil); err == nil {
			world, err = d.askPath(ctx, target, "Dimension", nil)
		}
		if err != nil {
			return "", pos, err
		}
		if found := world.Text(); found != expected && isDimensionID(found) {
			d.dimensions.note(target, found)
		} else {
			d.tracker.learn(func(run *runTraits) { run.lacksMatch = true })
		}
	}
	if pos = (cube.Vec{X: where.Index(0).Float(), Y: where.Index(1).Float(), Z: where.Index(2).Float()}); where.Len() != 3 || !pos.Finite() {
		return "", cube.Vec{}, fmt.Errorf("%w: it is no position", errUnreadable)
	}
	return dimensionOf(world), pos, nil
}

// askPosIn returns no tag if the player is in another dimension, or the server cannot test that.
func (d *Directory) askPosIn(ctx context.Context, target, dimension string) (where nbt.Tag, err error) {
	command := fmt.Sprintf("execute if data entity %s {Dimension:%q} run data get entity %[1]s Pos", target, dimension)
	err = d.ask(ctx, command, func(lines []string) bool {
		where, _ = parseData(lines) // The plain commands then give the cause.
		return true
	})
	return where, err
}

var namespacedID = &lazy.Regexp{Pattern: `^[a-z0-9_.-]+:[a-z0-9_./-]+$`}

func isDimensionID(text string) bool {
	const longest = 300
	return len(text) <= longest && namespacedID.MatchString(text)
}

// lastDimensions remembers where players were last found. The zero value is ready, and it is safe for concurrent use.
type lastDimensions struct {
	mu       sync.Mutex
	byTarget map[string]string
}

func (l *lastDimensions) last(target string) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return cmp.Or(l.byTarget[target], overworld)
}

func (l *lastDimensions) note(target, dimension string) {
	const mostRemembered = 1000 // Forgetting costs each player two more commands, once.
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.byTarget == nil || len(l.byTarget) >= mostRemembered {
		l.byTarget = map[string]string{}
	}
	l.byTarget[target] = dimension
}
