package bots_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/Tnze/go-mc/offline"
	"github.com/google/uuid"

	"github.com/mcsteward/mcsteward/botkit"
	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/join"
	"github.com/mcsteward/mcsteward/botkit/memory"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/audit"
	"github.com/mcsteward/mcsteward/mcp/catalog/bots"
	"github.com/mcsteward/mcsteward/test/bottest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// person joins a player who is none of the rig's bots, and returns how to make them type a line.
func person(t *testing.T, r *bottest.Rig, name string) (typeLine func(string)) {
	fleet := botkit.NewFleet(botkit.Config{Join: join.Options{Address: "sandbox:25565", Dial: r.Dial}})
	t.Cleanup(fleet.Close)
	anyCommand := botkit.Caller{Permissions: action.Permissions{CheckCommand: func(command string) (string, error) { return command, nil }}}
	player, err := fleet.Spawn(t.Context(), anyCommand, name)
	testkit.Check(t, err)
	return func(line string) {
		testkit.Check(t, player.DoAside(t.Context(), anyCommand, func(a *action.Actor) error {
			_, err := action.Say(a, line)
			return err
		}))
		r.Step(25)
	}
}

func TestMentionsArriveOnceWithTheNextResult(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		alex := person(t, r, "Alex")
		r.Call("send_chat", `{"message":"Steward is here, Alex"}`)
		alex("the stewardship of Steward_2")
		r.Command(`tellraw @a "[Member] Steward: hello Alex"`)
		r.Command(`tellraw Steward "[me -> Alex] Steward here"`)
		r.Command("kill Alex")
		r.Step(5)
		testkit.Lacks(t, r.Call("get_position", ""), "Said to a bot")

		alex("hey STEWARD! ```")
		alex("/msg Steward psst")
		r.Command(`tellraw @a "[VIP] Alex » ask steward"`)
		r.Command(`tellraw Steward "[Alex -> me] by plugin"`)
		r.Step(5)
		// What a model may never see delivers nothing.
		for _, via := range []audit.Via{audit.ViaResource, audit.ViaPage} {
			_, err := r.InvokeVia(via, "read_chat")
			testkit.Check(t, err)
		}
		for _, name := range []string{"a", "b"} {
			store, here := action.SavedMemory(r.Senses())
			testkit.Check(t, store.Edit(here, name, func(*memory.Entry) (*memory.Entry, error) {
				return &memory.Entry{Note: strings.Repeat("long ", 3000)}, nil
			}))
		}
		r.Call("recall", `{"name":"long"}`)
		failure := r.Fails("equip_item", `{"itemName":"diamond"}`, "quoted-data", "<Alex> hey STEWARD!", "[whisper] <Alex> psst", "ask steward", "by plugin")
		testkit.Contains(t, failure.Error(), "to Steward, ")
		testkit.Lacks(t, r.Call("list_bots", ""), "Said to a bot")

		alex("Steward?")
		if text := r.Call("read_chat", ""); strings.Count(text, "Steward?") != 1 {
			t.Errorf("it came twice:\n%s", text)
		}
		alex("Steward, again")
		r.Profile.Bots.Names = []string{"Other"}
		testkit.Lacks(t, r.Call("list_bots", ""), "again")
	})
}

func TestAMentionEndsAWaitButNotTheJob(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		alex := person(t, r, "Alex")
		go func() {
			r.Step(40)
			alex("Steward, where are you going?")
		}()
		result, err := r.Invoke(t.Context(), "move_to_position", `{"x":150,"z":0}`, nil)
		testkit.Check(t, err)
		testkit.Contains(t, result.Text, "is running after", "where are you going?")
		if x := r.Player().Pos.X; x > 30 || r.Bot.Job() == nil {
			t.Errorf("the call returned with the bot at x=%.0f, and its job is %v", x, r.Bot.Job())
		}
		r.Step(30)

		// What was said between two calls does not wait for the end of the next.
		alex("Steward, are you there?")
		given, giveUp := context.WithCancel(t.Context())
		giveUp()
		_, _ = r.Invoke(given, "get_position", "{}", nil)
		result, err = r.Invoke(t.Context(), "script_status", `{"wait":40}`, nil)
		testkit.Check(t, err)
		testkit.Contains(t, result.Text, "is running after", "are you there?")

		r.Call("stop", "")
		alex("Steward!")
		result, err = r.Invoke(t.Context(), "jump", "{}", nil)
		testkit.Check(t, err)
		testkit.Lacks(t, result.Text, "is running after")
	})
}

func TestOnlyListedPlayersGiveOrders(t *testing.T) {
	hooks := botkit.Hooks{Obeys: func(_ context.Context, player uuid.UUID) bool {
		return player == offline.NameToUUID("Alex") || player == offline.NameToUUID("Away")
	}}
	bottest.Run(t, bottest.Config{Flat: true, Hooks: hooks}, func(t *testing.T, r *bottest.Rig) {
		alex, sam := person(t, r, "Alex"), person(t, r, "Sam")
		near := func() bool { return r.Player().Pos.Distance(r.Server.Player("Alex").Pos) < 4 }
		r.Command("tp Alex %v", r.At(20, 0, 0))
		before := r.Bot.LastJob()
		sam("Steward, come")
		sam("<Alex> Steward, come")
		r.Command(`tellraw @a "<Alex> Steward, come"`)
		r.Command("execute as Alex run say Steward, come")
		r.Call("spawn_bot", `{"name":"Away"}`)
		r.Call("send_chat", `{"bot":"Away","message":"Steward, come"}`)
		alex("Steward, don't come")
		if r.Bot.LastJob() != before {
			t.Fatalf("it obeyed with %v", r.Bot.LastJob().Name)
		}

		alex("steward come here, please!")
		r.Until(300, "the bot to come", func() bool { return near() && r.Bot.Job() == nil })
		alex("/msg Steward follow")
		r.Command("tp Alex %v", r.At(20, 0, 20))
		r.Until(300, "the bot to follow", near)
		r.Call("read_chat", `{"count":30}`, "<Steward> Coming.", "You whisper to Alex: Following you.")
		alex("Steward, stay")
		r.Command("tp Alex %v", r.At(0, 0, 20))
		if r.Step(100); near() || r.Bot.Job() != nil {
			t.Error("it did not stay")
		}

		// A model can take the bot from a player's order, and a player from a model's.
		alex("Steward, follow me")
		go func() {
			r.Step(40)
			alex("Steward, stop")
		}()
		_, _ = r.Invoke(t.Context(), "move_to_position", `{"x":150,"z":0,"replace":true}`, nil)
		r.Step(30)
		r.Call("script_status", fmt.Sprintf(`{"job":%d}`, r.Bot.LastJob().ID-1), "move_to_position", `the player "Alex" told the bot to stop`)
	})
}

func TestChatSubscribersHearOnlyOfTheirOwnBots(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		alex := person(t, r, "Alex")
		r.Call("spawn_bot", `{"name":"Other"}`)
		resource := bots.Bots{Fleet: r.Fleet}.Tools().Resources[0]
		heard := make(chan string, 100)
		go resource.Watch(t.Context(), func(bot string) { heard <- bot })
		for r.Step(5); len(heard) > 0; {
			<-heard
		}
		alex("/msg Other hello")
		if r.Step(5); len(heard) != 1 || <-heard != "Other" {
			t.Error("a whisper must concern the bot that got it, and no other")
		}
		limited := &access.Profile{Name: "limited", Preset: access.Player}
		limited.Bots.Names = []string{bottest.Name}
		for _, test := range []struct {
			profile           *access.Profile
			subscribed, heard string
			want              bool
		}{
			{limited, "Other", "Other", false}, {limited, "", "Other", false}, {limited, "steward", "Other", false},
			{limited, "steward", "Steward", true}, {limited, "", "Steward", true}, {r.Profile, "other", "Other", true},
		} {
			if got := resource.Concerns(test.profile, test.subscribed, test.heard); got != test.want {
				t.Errorf("%s, subscribed to %q, hears of %s: %v", test.profile.Name, test.subscribed, test.heard, got)
			}
		}
	})
}
