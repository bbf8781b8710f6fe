package botkit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

func (o Observation) String() string {
	const ticksPerHour, sunriseHour = 1000, 6
	light := "day"
	if o.Night {
		light = "night"
	}
	lines := []string{
		fmt.Sprintf("%s at %v facing %s in %.40s, %.40s; %s mode.", o.Bot, o.Vec, o.Facing, o.Biome, o.Dimension, o.GameMode),
		fmt.Sprintf("Time %02d:%02d (%s), weather %s. Health %.3g, food %d/20, level %d. Holding %s.",
			(o.Time/ticksPerHour+sunriseHour)%24, o.Time%ticksPerHour*60/ticksPerHour, light, o.Weather, o.Health, o.Food, o.Level, cmp.Or(o.Held, "nothing")),
		"Job: " + cmp.Or(o.Job, "none") + ".",
	}
	if o.NewChat > 0 {
		lines[2] += fmt.Sprintf(" New chat messages: %d", o.NewChat)
		if o.ChatReader != "" {
			lines[2] += " (" + o.ChatReader + ")"
		}
		lines[2] += "."
	}
	// Each list gets its share of the room that the ones before it have left.
	room := MaxObservation - len(strings.Join(lines, "\n"))
	lists := o.lists()
	for i, list := range lists {
		if line := list.fit(room/(len(lists)-i) - 1); line != "" {
			lines, room = append(lines, line), room-len(line)-1
		}
	}
	return strings.Join(lines, "\n")
}

type observedList struct {
	title string
	items []string
}

// lists returns the lists of the text, each with what matters most first.
func (o Observation) lists() []observedList {
	var entities, landmarks, items []string
	for _, entity := range o.Entities {
		entities = append(entities, fmt.Sprintf("%s %v", entity.Label(), entity.Pos()))
	}
	for _, block := range o.Landmarks {
		landmarks = append(landmarks, fmt.Sprintf("%s %v", block.Name, block.Pos))
	}
	for _, name := range slices.SortedFunc(maps.Keys(o.Inventory), func(a, b string) int {
		return cmp.Or(o.Inventory[b]-o.Inventory[a], strings.Compare(a, b))
	}) {
		items = append(items, fmt.Sprintf("%d %s", o.Inventory[name], name))
	}
	if len(items) == 0 {
		items = []string{"empty"}
	}
	events := slices.Clone(o.Events)
	slices.Reverse(events)
	return []observedList{
		{"Conditions", o.Conditions},
		{"Near", entities},
		{"Blocks", landmarks},
		{fmt.Sprintf("Inventory (%d slots free)", o.FreeSlots), items},
		{"Since last time, latest first", events},
	}
}

// fit writes as many items as there is room for, and counts the rest.
func (l observedList) fit(room int) string {
	const forCount = len("; and 1000 more")
	if len(l.items) == 0 {
		return ""
	}
	line := l.title + ": "
	for i, item := range l.items {
		left := room - forCount - len(line)
		if i == 0 {
			line += strings.ToValidUTF8(item[:min(len(item), max(left, 0))], "")
		} else if len(item)+2 <= left {
			line += "; " + item
		} else {
			return fmt.Sprintf("%s; and %d more", line, len(l.items)-i)
		}
	}
	return line
}
