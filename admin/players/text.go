package players

import (
	"cmp"
	"fmt"
	"strings"
	"time"
)

// String describes the state in a few lines. Players chose the names in it.
func (s State) String() string {
	lines := []string{
		fmt.Sprintf("Position: %.2f, %.2f, %.2f in %s (yaw %.0f, pitch %.0f)", s.Position[0], s.Position[1], s.Position[2], s.Dimension, s.Yaw, s.Pitch),
		fmt.Sprintf("Health: %.4g; food: %d; experience level: %d", s.Health, s.Food, s.Level),
		"Game mode: " + cmp.Or(s.GameMode, "unknown"),
		"Equipment: " + joinAll(s.Equipment, "none"),
		"Inventory (slots 0-8 are the hotbar): " + joinAll(s.Inventory, "empty"),
	}
	if len(s.EnderChest) > 0 {
		lines = append(lines, "Ender chest: "+joinAll(s.EnderChest, ""))
	}
	if len(s.Effects) > 0 {
		lines = append(lines, "Effects: "+joinAll(s.Effects, ""))
	}
	if s.Respawn != nil {
		lines = append(lines, "Respawn point: "+s.Respawn.String())
	}
	if s.LastDeath != nil {
		lines = append(lines, "Last death: "+s.LastDeath.String())
	}
	return strings.Join(lines, "\n")
}

func joinAll[T fmt.Stringer](values []T, none string) string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = value.String()
	}
	return cmp.Or(strings.Join(texts, "; "), none)
}

func (i Item) String() string {
	text := fmt.Sprintf("[%s] %s x%d", cmp.Or(i.Place, fmt.Sprint(i.Slot)), i.ID, i.Count)
	if i.Name != "" {
		text += fmt.Sprintf(" named %.60q", i.Name)
	}
	details := append([]string(nil), i.Enchantments...)
	if i.Damage > 0 {
		details = append(details, fmt.Sprintf("damage %d", i.Damage))
	}
	if i.Holds > 0 {
		details = append(details, fmt.Sprintf("holds %d stacks", i.Holds))
	}
	if len(details) > 0 {
		text += " (" + strings.Join(details, ", ") + ")"
	}
	return text
}

func (e Effect) String() string {
	if e.Left < 0 {
		return fmt.Sprintf("%s %d, without end", e.ID, e.Level)
	}
	return fmt.Sprintf("%s %d, %s left", e.ID, e.Level, e.Left.Round(time.Second))
}

func (s Spot) String() string { return fmt.Sprintf("%d, %d, %d in %s", s.X, s.Y, s.Z, s.Dimension) }

// String is such as "2 of 20", with any reason for doubt.
func (online Online) String() string {
	text := fmt.Sprint(online.Count)
	if online.Max > 0 {
		text += fmt.Sprintf(" of %d", online.Max)
	}
	switch {
	case online.State.Down():
		text += " (server " + string(online.State) + ")"
	case online.Unconfirmed:
		text += " (by the log; the server did not confirm it)"
	case online.Count > len(online.Players):
		text += fmt.Sprintf(" (%d without a name, which this server does not give)", online.Count-len(online.Players))
	}
	return text
}
