package command

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/sandbox/game"
	"github.com/mcsteward/mcsteward/sandbox/lang"
	"github.com/mcsteward/mcsteward/sandbox/menu"
	"github.com/mcsteward/mcsteward/sandbox/syntax"
)

const maxGivenStacks = 100

// item reads one item with its components.
func (p *parser) item() proto.Stack {
	in := p.Resource()
	item := p.game.Data.Items.Named(in.Name)
	if item == nil || in.Tag {
		p.FailAt(in.Start, lang.New("argument.item.id.invalid", "Unknown item '%s'", in.ID()))
		return proto.Stack{}
	}
	if in.Data != "" {
		p.FailAt(p.Cursor()-len(in.Data), lang.New("command.expected.separator", "Expected whitespace to end one argument, but found trailing data"))
	}
	stack := proto.Stack{Item: item.ID, Count: 1}
	for _, option := range in.Options {
		if !p.game.SetComponent(&stack, option.Key, p.snbt(option.Value, option.ValueStart)) {
			p.FailAt(option.KeyStart, lang.Literal("The sandbox knows only damage, custom_name and vanilla's enchantments"))
		}
	}
	return stack
}

// times returns so many of an item; any number of air is nothing.
func times(stack proto.Stack, count int) proto.Stack {
	if stack.Count = count; stack.Item == 0 {
		return proto.Stack{}
	}
	return stack
}

func (s *source) label(stack proto.Stack) string {
	if stack.CustomName != "" {
		return "[" + stack.CustomName + "]"
	}
	return "[" + lang.Title(s.Game.Data.Item(stack.Item).Name) + "]"
}

func parseGive(p *parser) action {
	who, stack, count := p.targets(syntax.Players), p.item(), p.OptionalInt(1, math.MaxInt32, 1)
	return who.on(func(s *source, found []*game.Entity) error {
		if limit := maxGivenStacks * s.Game.Data.Item(stack.Item).StackSize; count > limit {
			return lang.New("commands.give.failed.toomanyitems", "Can't give more than %s of %s", limit, s.label(stack))
		}
		for _, e := range found {
			e.Player.Give(times(stack, count))
		}
		return s.reportOn(found, "commands.give.success", "Gave %s %s to {}", "players", count, s.label(stack))
	})
}

func parseClear(p *parser) action {
	who, item := p.optionalTargets(syntax.Players), gamedata.ItemID(-1)
	if p.More() && !p.Accept("*") {
		item = p.item().Item
	}
	limit := p.OptionalInt(0, math.MaxInt32, math.MaxInt32)
	return who.on(func(s *source, found []*game.Entity) error {
		total := 0
		for _, e := range found {
			total += takeFrom(e.Player, item, limit)
		}
		whom := map[bool]string{true: "player {}", false: "{}"}[len(found) == 1]
		switch {
		case total == 0 && len(found) == 1:
			return lang.New("clear.failed.single", "No items were found on player %s", found[0].Name)
		case total == 0:
			return lang.New("clear.failed.multiple", "No items were found on %s players", len(found))
		case limit == 0:
			return s.reportOn(found, "commands.clear.test", "Found %s matching item(s) on "+whom, "players", total)
		}
		return s.reportOn(found, "commands.clear.success", "Removed %s item(s) from "+whom, "players", total)
	})
}

// takeFrom removes up to limit of an item, or of anything for -1. A limit of 0 only counts.
func takeFrom(p *game.Player, item gamedata.ItemID, limit int) (count int) {
	take := func(stack *proto.Stack) {
		switch {
		case item >= 0 && stack.Item != item:
		case limit == 0:
			count += stack.Count
		default:
			count += menu.Split(stack, limit-count).Count
		}
	}
	for i := range p.Inventory.Slots {
		take(&p.Inventory.Slots[i])
	}
	take(p.Cursor())
	return count
}

func parseEnchant(p *parser) action {
	who := p.targets(syntax.Players)
	id, name := p.element(&p.game.Data.Enchantments, "enchantment")
	level := p.OptionalInt(1, 255, 1)
	return who.on(func(s *source, found []*game.Entity) error {
		for _, e := range found {
			held := e.Player.Inventory.Equipped(gamedata.MainHand)
			if held.Empty() {
				return lang.New("commands.enchant.failed.itemless", "%s is not holding any item", e.Name)
			}
			others := slices.DeleteFunc(slices.Clone(held.Enchantments), func(old proto.Enchantment) bool { return old.ID == id })
			held.Enchantments, held.Patch = append(others, proto.Enchantment{ID: id, Level: level}), ""
		}
		whose := map[bool]string{true: "{}'s item", false: "{}"}[len(found) == 1]
		return s.reportOn(found, "commands.enchant.success", "Applied enchantment %s to "+whose, "entities", lang.Title(name))
	})
}

// parseItem knows `item replace ... with`, for players and containers.
func parseItem(p *parser) action {
	p.Literal("replace")
	var who targets
	var at syntax.Coordinates
	inBlock := p.Literal("block", "entity") == "block"
	if inBlock {
		at = p.BlockPosition()
	} else {
		who = p.targets(syntax.Players)
	}
	slot := p.slot()
	p.Literal("with")
	stack := times(p.item(), p.OptionalInt(1, 99, 1))
	if inBlock {
		return func(s *source) error { return s.replaceInBlock(at, slot, stack) }
	}
	return who.on(func(s *source, found []*game.Entity) error {
		for _, e := range found {
			if inventory := &e.Player.Inventory; slot == heldSlot {
				inventory.Slots[inventory.Held] = stack
			} else {
				inventory.Slots[slot] = stack
			}
		}
		return s.reportOn(found, "commands.item.entity.set.success", "Replaced a slot on {} with %s", "entities", s.label(stack))
	})
}

func (s *source) replaceInBlock(at syntax.Coordinates, slot int, stack proto.Stack) error {
	pos, err := s.blockAt(at)
	if err != nil {
		return err
	}
	container := s.level.Container(pos)
	if container == nil {
		return lang.New("commands.item.target.not_a_container", "Target position %s, %s, %s is not a container", pos.X, pos.Y, pos.Z)
	}
	if slot < 0 || slot >= len(container.Slots) {
		return lang.New("commands.item.target.no_such_slot", "The target does not have slot %s", slot)
	}
	container.Slots[slot] = stack
	return s.report("commands.item.block.set.success", "Replaced a slot at %s, %s, %s with %s", pos.X, pos.Y, pos.Z, s.label(stack))
}

// heldSlot stands for whichever slot of the hotbar is selected.
const heldSlot = -1

func (p *parser) slot() int {
	name, start := p.Word()
	if slot, named := map[string]int{
		"weapon": heldSlot, "weapon.mainhand": heldSlot, "weapon.offhand": menu.OffHandSlot,
		"armor.feet": menu.FeetSlot, "armor.legs": menu.FeetSlot + 1, "armor.chest": menu.FeetSlot + 2, "armor.head": menu.FeetSlot + 3,
	}[name]; named {
		return slot
	}
	group, number, _ := strings.Cut(name, ".")
	span := map[string][2]int{
		"container": {0, menu.StorageSlots}, "hotbar": {0, menu.HotbarSlots}, "inventory": {menu.HotbarSlots, menu.StorageSlots},
	}[group]
	index, err := strconv.Atoi(number)
	if err != nil || index < 0 || index >= span[1]-span[0] {
		p.FailAt(start, lang.New("slot.unknown", "Unknown slot '%s'", name))
	}
	return span[0] + index
}
