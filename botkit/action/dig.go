package action

import (
	"errors"
	"fmt"

	"github.com/mcsteward/mcsteward/botkit/cause"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/botkit/world"
)

const (
	// digPause is how long the game's own client waits after a block that took time to break.
	digPause = 5
	// maxDigTicks refuses a dig that would take over five minutes.
	maxDigTicks = 5 * 60 * 20
	// digAttempts bounds the restarts after a reflex or a push.
	digAttempts = 5
	// landingTicks is how long a dig waits for the bot to land, as digging in the air is five times slower.
	landingTicks = 12
	// slowestServer is how many times slower than the bot a server may run before the bot gives up on it.
	slowestServer = 10
)

// errDisturbed makes a dig start again.
var errDisturbed = errors.New("the bot was disturbed again and again")

// DigOptions tunes Dig.
type DigOptions struct {
	// InPlace fails instead of walking into reach, or digging the natural blocks that hide this one.
	InPlace bool
	// Force digs even where that frees lava, drops or buries the bot, or destroys something of worth.
	Force bool
	// With is what to dig with, instead of the best tool. Air means an empty hand.
	With *gamedata.Item
}

// Dug is a block that the server confirmed broken, unless it says otherwise.
type Dug struct {
	cube.Pos
	Block string `json:"block"`
	// Tool is the item that was held, if it was a tool.
	Tool string `json:"tool,omitempty"`
	// NoDrop says why nothing will drop. It is empty if something may.
	NoDrop string `json:"noDrop,omitempty"`
	// Unconfirmed marks a dig on a server that tells only of failure, and told of none.
	Unconfirmed bool `json:"unconfirmed,omitempty"`
	// ByOther marks a block that went before the bot had broken it.
	ByOther bool `json:"byOther,omitempty"`
	// Left says why a drop that the bot went after is still on the ground.
	Left  string         `json:"left,omitempty"`
	State gamedata.State `json:"-"`
}

func (d Dug) String() string {
	if d.ByOther {
		return fmt.Sprintf("The %s at %v is gone, but not by the bot's hand: it went before the bot had broken it.", d.Block, d.Pos)
	}
	text := fmt.Sprintf("Dug %s at %v", d.Block, d.Pos)
	if d.Tool != "" {
		text += " with " + d.Tool
	}
	if d.Unconfirmed {
		text += " (unconfirmed: this server only did not object)"
	}
	if d.NoDrop != "" {
		return text + ". Nothing dropped: " + d.NoDrop + "."
	}
	if d.Left != "" {
		return text + ", but " + d.Left + "."
	}
	return text + "."
}

// Dig breaks the block at pos with the best tool that the bot has. It leaves the drops where they fall.
func Dig(a *Actor, pos cube.Pos, options DigOptions) (dug Dug, err error) {
	if err := MayAlter(a.Senses, Digging, pos); err != nil {
		return Dug{}, err
	}
	for range digAttempts {
		if err := a.prepareDig(pos, options); err != nil {
			return Dug{}, err
		}
		if dug, err = a.breakBlock(pos, options); !errors.Is(err, errDisturbed) {
			return dug, err
		}
	}
	return Dug{}, fmt.Errorf("could not dig %v: %w", pos, err)
}

func (a *Actor) prepareDig(pos cube.Pos, options DigOptions) error {
	err := a.approachBlock(pos, options.InPlace, func(pos cube.Pos) error { return checkDig(a.Senses, pos, options) })
	if errors.Is(err, ErrNoPath) {
		return cause.Errorf(cause.NoWayToDig, "%w", err)
	} else if err != nil {
		return err
	}
	if !options.InPlace && !options.Force {
		if err := a.sidestepHazard(pos); err != nil {
			return err
		}
	}
	if !options.InPlace && !CanClick(a.Senses, pos) {
		if hazard := DigHazardFrom(a.Senses, a.Body.Box(), pos); hazard != nil && !hazard.Positional && !options.Force {
			return hazard
		}
		if err := a.uncover(pos); err != nil {
			return err
		}
	}
	switch {
	case options.With == nil:
		err = HoldBestTool(a, a.World.Block(pos))
	case options.With.ID == 0:
		err = HoldNothing(a)
	default:
		err = Hold(a, options.With)
	}
	if err != nil {
		return err
	}
	for waited := 0; a.Now < a.pilot.cooldowns.nextDig || waited < landingTicks && a.Falling(); waited++ {
		if err := a.tickStill(); err != nil {
			return err
		}
	}
	return nil
}

func checkDig(s Senses, pos cube.Pos, options DigOptions) error {
	if err := CheckDiggable(s, pos); err != nil || options.Force {
		return err
	}
	return CheckWaste(s, pos, s.World.Block(pos))
}

// CheckDiggable returns why the block at pos cannot be dug at all, or not without changing a protected area.
func CheckDiggable(s Senses, pos cube.Pos) error {
	switch flags := s.FlagsAt(pos); {
	case flags.Has(gamedata.IsAir):
		return fmt.Errorf("there is nothing to dig at %v: it is air", pos)
	case flags.Has(gamedata.Liquid):
		return fmt.Errorf("%s at %v cannot be dug; use a bucket on it, or place a block there", s.KindAt(pos).Name, pos)
	case flags.Has(gamedata.Unbreakable) && s.GameMode != client.Creative:
		return fmt.Errorf("%s at %v is unbreakable", s.KindAt(pos).Name, pos)
	}
	return MayDisturbNeighbours(s, pos)
}

// breakBlock digs with what is held, from where the bot stands.
func (a *Actor) breakBlock(pos cube.Pos, options DigOptions) (Dug, error) {
	release, err := a.claim(pos)
	if err != nil {
		return Dug{}, err
	}
	defer release()
	if !a.InReach(pos) {
		return Dug{}, errDisturbed
	}
	tool := a.HeldItem()
	hit, err := a.aimAt(pos)
	if err != nil {
		return Dug{}, err
	}
	if a.HeldItem() != tool {
		return Dug{}, errDisturbed
	}
	if err := checkDig(a.Senses, pos, options); err != nil {
		return Dug{}, err
	}
	if hazard := DigHazard(a.Senses, pos); hazard != nil && !options.Force {
		return Dug{}, hazard
	}
	defer a.Concentrate()()
	dug, held := describeDig(a.Senses, pos), a.HeldItem()
	if ticks, breaks := a.Rules.DigTicks(dug.State, held, a.Digger()); a.GameMode != client.Creative && (!breaks || ticks > maxDigTicks) {
		return Dug{}, fmt.Errorf("digging %s at %v would take over five minutes as the bot is now", dug.Block, pos)
	}
	heard, began := a.pilot.client.Chat.Cursor(), a.Now
	d := &digging{Actor: a, pos: pos, face: hit.Face, state: dug.State, held: held, before: a.World}
	broken, err := d.run()
	switch dug.Unconfirmed = d.presumed; {
	case broken && !d.finished && (rivalNear(a.Senses, pos) || a.Now-began > effectTicks+slowestServer):
		dug.ByOther, dug.Tool, dug.NoDrop = true, "", "the bot did not break it"
	case broken || d.finished && d.broken():
		a.noteBroken(pos, dug.State, !d.presumed)
		a.noteKnockedOff(pos, d.before)
	case d.finished && err != nil: // The server may break it yet.
		a.noteBroken(pos, dug.State, false)
	}
	if a.Now-began > effectTicks || a.GameMode == client.Creative {
		a.pilot.cooldowns.nextDig = a.Now + digPause - 1 // One tick has gone on waiting for the server.
	}
	if err == nil && !broken {
		err = a.refusal("break "+dug.Block, pos, heard)
	}
	return dug, err
}

// digging is one attempt on one block.
type digging struct {
	*Actor
	pos   cube.Pos
	face  cube.Face
	state gamedata.State
	held  *gamedata.Item
	// presumed says that the server never told of the break.
	presumed bool
	// finished says that the bot has sent all that it takes to break the block, and before is the world then.
	finished bool
	before   *world.View
}

// rate is the share of the block that this tick breaks.
func (d *digging) rate() float32 { return d.Rules.DigProgress(d.state, d.held, d.Digger()) }

func (d *digging) changed() bool { return d.Data.Block(d.World.Block(d.pos)) != d.Data.Block(d.state) }

// broken tells a block that is gone from one that has turned into another, as grass does into dirt.
func (d *digging) broken() bool {
	return d.World.Loaded(d.pos) && d.changed() && d.FlagsAt(d.pos).Has(gamedata.IsAir|gamedata.Replaceable|gamedata.Falls)
}

// run reports whether the server broke the block.
func (d *digging) run() (bool, error) {
	link := d.pilot.client
	sequence := link.Dig(proto.StartDigging, d.pos, d.face)
	d.Send(&proto.Swing{})
	if d.finished = d.GameMode == client.Creative || d.rate() >= 1; d.GameMode == client.Creative {
		return d.outcome(sequence, 2)
	}
	if d.finished {
		// If the server reckons differently, it waits to be told that the dig is over.
		if broken, err := d.awaitOutcome(sequence, 2, d.broken); broken || err != nil {
			return broken, err
		}
	}
	began := d.ServerTicks
	d.finished = false
	ticks, err := d.swing()
	if err != nil {
		link.Dig(proto.AbortDigging, d.pos, d.face)
		return false, err
	}
	if !d.broken() {
		sequence = link.Dig(proto.FinishDigging, d.pos, d.face)
		d.finished, d.before = true, d.World
	}
	if broken, err := d.outcome(sequence, 10); broken || err != nil || d.ServerTicks == 0 {
		return broken, err
	}
	// A server breaks the block late if it runs slow, or if the digging has slowed down,
	// since it reckons every tick at the present rate. It tells its time every 20 ticks.
	ticks = max(ticks, int(min(1/d.rate(), maxDigTicks)))
	_, err = d.holdUntil(slowestServer*(ticks+20), func() bool { return d.broken() || d.ServerTicks-began > int64(ticks)+20 })
	return d.broken(), err
}

func (d *digging) outcome(sequence, grace int) (broken bool, err error) {
	link := d.pilot.client
	if link.IsThirdPartyServer() {
		if err := d.Sync(); err != nil {
			return false, err
		}
		if d.presumed = link.PresumeDug(); link.IgnoresProbes() {
			return d.broken(), nil
		}
	}
	return d.awaitOutcome(sequence, grace, d.broken)
}

// swing digs until the block should break, adding up each tick's progress as the footing and effects are then.
func (d *digging) swing() (ticks int, err error) {
	interruptions := d.interruptions
	for progress := float32(0); progress < 1 && !d.broken(); progress += d.rate() {
		aimed := d.keepAim(d.pos)
		if err := d.Tick(); err != nil {
			return ticks, err
		}
		ticks++
		if !d.broken() && (d.changed() || d.interruptions != interruptions || d.HeldItem() != d.held || !aimed || ticks > maxDigTicks) {
			return ticks, errDisturbed
		}
		d.Send(&proto.Swing{})
		d.pilot.cooldowns.lastBlow = d.Now // Any swing resets the charge of a blow.
	}
	return ticks, nil
}

// describeDig describes digging pos with what is held.
func describeDig(s Senses, pos cube.Pos) Dug {
	state, held := s.World.Block(pos), s.HeldItem()
	block := s.Data.Block(state)
	dug := Dug{Pos: pos, Block: block.Name, State: state}
	if held.Tool.Kind != gamedata.NoTool {
		dug.Tool = held.Name
	}
	sheared := held.Tool.Kind == gamedata.Shears && s.Data.Sheared(state) != nil
	switch {
	case s.GameMode == client.Creative:
		dug.NoDrop = "blocks drop nothing in creative mode"
	case !s.Rules.CanHarvest(block, held):
		dug.NoDrop = "it needs " + WeakestHarvester(s, block)
	case len(s.Data.Drops(state)) == 0 && !sheared && len(s.Inventory.Held().Enchantments) == 0:
		dug.NoDrop = block.Name + " leaves no item"
	}
	return dug
}

// WeakestHarvester words the least tool that makes a block drop, such as "stone_pickaxe or better".
func WeakestHarvester(s Senses, block *gamedata.Block) string {
	var weakest *gamedata.Item
	items := s.Data.Items.All()
	for i := range items {
		if item := &items[i]; s.Rules.CanHarvest(block, item) && (weakest == nil || item.Tool.Tier < weakest.Tool.Tier) {
			weakest = item
		}
	}
	if weakest == nil {
		return "a special tool"
	}
	return weakest.Name + " or better"
}
