package botkit

import (
	"context"
	"fmt"
	"slices"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/cube"
)

const (
	// MaxObservation bounds an Observation's text, in bytes.
	MaxObservation = 1450
	nearEntities   = 24
	nearBlocks     = 12
	shownEntities  = 8
)

// Observation is a bot's situation at a glance.
type Observation struct {
	Bot string `json:"bot"`
	cube.Vec
	Facing    string `json:"facing"`
	Dimension string `json:"dimension"`
	Biome     string `json:"biome"`
	GameMode  string `json:"gameMode"`
	// Time is the time of day in ticks, from 0 at sunrise to 23,999.
	Time    int64   `json:"time"`
	Night   bool    `json:"night"`
	Weather string  `json:"weather"`
	Health  float32 `json:"health"`
	Food    int     `json:"food"`
	// Level is the experience level.
	Level int `json:"level"`
	// Conditions are the effects, and states such as "on fire".
	Conditions []string       `json:"conditions"`
	Held       string         `json:"held"`
	Inventory  map[string]int `json:"inventory"`
	FreeSlots  int            `json:"freeSlots"`
	// Entities are the nearest few, and Landmarks the nearest notable block of each kind.
	Entities  []action.Sighting `json:"entities"`
	Landmarks []action.Block    `json:"landmarks"`
	Job       string            `json:"job,omitempty"`
	// Events and NewChat cover the time since this caller last observed.
	Events  []string `json:"events"`
	NewChat int      `json:"newChat"`
	// ChatReader, if the caller sets it, names in the text the way to read new chat.
	ChatReader string `json:"-"`
}

// cursors is how far a caller has observed a bot's journals.
type cursors struct{ events, chat int }

// Observe describes the bot and what is around it.
func (b *Bot) Observe(ctx context.Context, caller Caller) (Observation, error) {
	s, err := b.Survey(ctx, caller)
	if err != nil {
		return Observation{}, err
	}
	o := Observation{
		Bot: b.name, Vec: s.Body.Pos, Facing: s.Body.Rotation.Facing().String(),
		Dimension: s.Dimension, Biome: s.Biome(s.Body.Pos.Pos()), GameMode: s.GameMode.String(),
		Time: s.DayTime, Night: s.Night(), Weather: weather(s.State), Health: s.Health, Food: s.Food, Level: s.Level, Conditions: conditions(s.State),
		Inventory: s.Inventory.Counts(), FreeSlots: s.Inventory.FreeSlots(),
		Entities: []action.Sighting{}, Landmarks: s.Landmarks(nearBlocks), Job: b.Summary().Job,
	}
	if held := s.Inventory.Held(); !held.Empty() {
		o.Held = s.Data.Item(held.Item).Name
	}
	near, err := s.FindEntities("", nearEntities)
	for _, entity := range near[:min(len(near), shownEntities)] {
		o.Entities = append(o.Entities, s.Sight(entity))
	}
	o.Events, o.NewChat = b.news(caller.Name)
	return o, err
}

func (b *Bot) news(caller string) (events []string, chat int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	seen := b.observed[caller]
	events = []string{}
	for _, entry := range b.Events.Since(seen.events) {
		events, seen.events = append(events, entry.Text), entry.Cursor
	}
	chat, seen.chat = b.Chat.Cursor()-seen.chat, b.Chat.Cursor()
	b.observed[caller] = seen
	return slices.Compact(events), chat
}

func weather(s *client.State) string {
	switch {
	case s.Raining && s.Thundering:
		return "thunder"
	case s.Raining:
		return "rain"
	}
	return "clear"
}

func conditions(s *client.State) []string {
	conditions := []string{}
	for name, holds := range map[string]bool{
		"on fire": s.OnFire, "asleep": s.Sleeping, "flying": s.Body.Flying, "in water": s.Body.InWater,
		"in lava": s.Body.InLava, "short of air": s.Air < client.FullAir/2, "dead": s.Health == 0,
	} {
		if holds {
			conditions = append(conditions, name)
		}
	}
	slices.Sort(conditions)
	for _, effect := range s.Effects {
		text := fmt.Sprintf("%s %d", effect.Name, effect.Level)
		if effect.Until >= 0 {
			text += fmt.Sprintf(" (%d s)", max(0, effect.Until-s.Now)/20)
		}
		conditions = append(conditions, text)
	}
	return conditions
}
