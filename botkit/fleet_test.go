package botkit_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/botkit"
	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/join"
	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/test/bottest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

var flat = bottest.Config{Flat: true}

func TestServerDiesInMidWalkAndTheBotRejoins(t *testing.T) {
	var attempts atomic.Int32
	config := bottest.Config{Flat: true, Hooks: botkit.Hooks{Prepare: func(context.Context, string, *join.Options) error {
		attempts.Add(1)
		return nil
	}}}
	bottest.Run(t, config, func(t *testing.T, r *bottest.Rig) {
		job := start(t, r.Bot, r.Caller(), walkOn)
		r.Step(30)
		r.StopServer()
		r.Step(0)
		if status := job.Status(); !status.Done || status.Report.Position.Z < 3 {
			t.Fatalf("the job stands at %+v", status)
		} else {
			testkit.Fails(t, status.Err, "lost the connection", "Server closed")
		}

		// For five minutes the port accepts and closes.
		r.Step(5 * 60 * 20)
		if tries := attempts.Load(); tries < 20 || tries > 40 {
			t.Errorf("%d attempts in five minutes", tries)
		}
		r.Fails("detect_gamemode", "", "Steward cannot join")
		r.Call("list_bots", "", "not in the world")
		r.StartServer()
		r.Until(15*20, "the bot to come back by itself", func() bool { return r.Player() != nil })
		r.Call("observe", "", "rejoined", "Server closed")
	})
}

func TestCallDuringARestartWaits(t *testing.T) {
	bottest.Run(t, flat, func(t *testing.T, r *bottest.Rig) {
		r.StopServer()
		r.Step(60 * 20)
		answer := make(chan error)
		go func() {
			_, err := r.Try("jump", "")
			answer <- err
		}()
		r.Step(10 * 20)
		r.StartServer()
		began := time.Now()
		if err := <-answer; err != nil || time.Since(began) > 3*time.Second {
			t.Errorf("answered %v after the server was back: %v", time.Since(began), err)
		}
	})
}

func TestKickedBotComesBack(t *testing.T) {
	bottest.Run(t, bottest.Config{Flat: true, Faulty: true}, func(t *testing.T, r *bottest.Rig) {
		r.Command("give Steward apple")
		r.Command("kick Steward out")
		r.Step(2)
		r.Until(20, "the bot to come back", func() bool { return r.Player() != nil })
		r.Call("observe", "", "1 apple", `saying "out"`)
	})
}

func TestDisplacedBotStaysOutUntilItIsNeeded(t *testing.T) {
	bottest.Run(t, flat, func(t *testing.T, r *bottest.Rig) {
		other := botkit.NewFleet(botkit.Config{Join: join.Options{Address: "sandbox:25565", Dial: r.Dial}})
		defer other.Close()
		namesake, err := other.Spawn(t.Context(), r.Caller(), bottest.Name)
		testkit.Check(t, err)
		r.Step(5 * 60 * 20)
		if _, err := r.Bot.Presence(); err == nil || namesake.Events.Cursor() > 0 {
			t.Errorf("the two fought over the name: %v", namesake.Events.Since(0))
		}
		r.Call("jump", "")
	})
}

func TestRefusedSpawnLeavesNoBot(t *testing.T) {
	removed := make(chan string, 9)
	config := bottest.Config{Flat: true, Properties: map[string]string{"max-players": "2"}, Hooks: botkit.Hooks{
		CheckName: func(name string) error {
			if strings.EqualFold(name, "Notch") {
				return errors.New("that is a player")
			}
			return nil
		},
		Explain: func(_ string, err error) error { return fmt.Errorf("%w; raise max-players", err) },
		Removed: func(name string) { removed <- name },
	}}
	bottest.Run(t, config, func(t *testing.T, r *bottest.Rig) {
		r.Fails("spawn_bot", `{"name":"notch"}`, "that is a player")
		r.Fails("spawn_bot", `{"name":"a b"}`, "no player name")
		r.Fails("spawn_bot", `{"name":"steward"}`, "already is a bot named Steward")
		r.Call("spawn_bot", `{"name":"Second"}`, "Second is at")
		r.Fails("spawn_bot", `{"name":"Third"}`, "full", "raise max-players")
		testkit.Lacks(t, r.Call("list_bots", "", "Steward (selected)", "Second"), "Third")
		r.Fails("jump", `{"bot":"Secnod"}`, "did you mean Second")
	})
	if len(removed) != 3 || <-removed != "Third" {
		t.Error("the host did not hear of each removal, the refused bot's first")
	}
}

func TestCapHoldsUnderConcurrentSpawns(t *testing.T) {
	bottest.Run(t, flat, func(t *testing.T, r *bottest.Rig) {
		fleet := botkit.NewFleet(botkit.Config{Join: join.Options{Address: "sandbox:25565", Dial: r.Dial}, MaxBots: 3})
		var spawning sync.WaitGroup
		for i := range 8 {
			spawning.Go(func() {
				if _, err := fleet.Spawn(t.Context(), r.Caller(), fmt.Sprint("Bot", i)); err != nil {
					testkit.Fails(t, err, "limit of 3 bots")
				}
			})
		}
		spawning.Wait()
		testkit.Contains(t, r.Command("list"), "There are 4 ")
		fleet.Close()
		r.Step(2)
		testkit.Contains(t, r.Command("list"), "There are 1 ")
		if _, err := fleet.Bot(r.Caller(), ""); !errors.Is(err, botkit.ErrClosed) {
			t.Errorf("a closed fleet said %v", err)
		}
	})
}

func TestEachCallerHasItsOwnSelectionAndLimits(t *testing.T) {
	bottest.Run(t, flat, func(t *testing.T, r *bottest.Rig) {
		first := *r.Profile
		r.Call("spawn_bot", `{"name":"Alex"}`)
		r.Call("select_bot", `{"name":"alex"}`, "Alex")
		r.Call("observe", "", "Alex at")
		r.Call("jump", "")

		r.Profile.Name = "second"
		r.Call("observe", "", "Steward at")

		r.Profile.Name, r.Profile.Bots.Names = "limited", []string{"Buddy"}
		r.Call("list_bots", "", "Buddy will at the first call")
		r.Call("observe", "", "Buddy at")
		testkit.Lacks(t, r.Call("list_bots", ""), "Alex", "Steward")
		for _, tool := range []string{"jump", "stop", "read_chat", "script_status"} {
			r.Fails(tool, `{"bot":"Alex"}`, "only these bots: Buddy")
		}
		for _, tool := range []string{"select_bot", "remove_bot", "spawn_bot"} {
			r.Fails(tool, `{"name":"Alex"}`, "only these bots: Buddy")
		}
		r.Fails("script_status", `{"job":2}`, "no job 2")

		*r.Profile = first
		r.Call("script_status", `{"job":2}`, "jump, on Alex")
		r.Call("remove_bot", `{"name":"Alex"}`)
		r.Call("observe", "", "Steward at")
	})
}

func TestObservationFitsWhateverHappens(t *testing.T) {
	bottest.Run(t, bottest.Config{Seed: 3}, func(t *testing.T, r *bottest.Rig) {
		for _, wood := range []string{"oak", "spruce", "birch", "jungle", "acacia", "dark_oak"} {
			for _, thing := range []string{"pressure_plate", "hanging_sign", "fence_gate", "trapdoor", "chest_boat", "stairs"} {
				r.Command("give Steward %s_%s", wood, thing)
				r.Command("summon cow %v {NoAI:1b}", r.At(5, 0, 0))
				r.Bot.Events.Note(strings.Repeat(wood+thing, 100))
			}
		}
		for _, effect := range []string{"speed", "haste", "strength", "jump_boost", "regeneration", "resistance", "fire_resistance", "water_breathing", "night_vision"} {
			r.Command("effect give Steward %s 1000 1", effect)
		}
		r.Command("time set 18000")
		r.Command("say hello")
		start(t, r.Bot, r.Caller(), func(a *action.Actor) error { return a.Wait(1000) })
		r.Step(1)
		text := r.Call("observe", "", "Time 00:00 (night)", "speed 2 (999 s)", "cow #", "0 slots free", "Job: 2 (test)", "New chat messages: ", "Since last time")
		if len(text) >= 1500 {
			t.Errorf("%d bytes:\n%s", len(text), text)
		}
		testkit.Lacks(t, r.Call("observe", ""), "Since last time", "New chat")
	})
}

// The bubble also fails the test if any goroutine of the hundred connections is left.
func TestHundredRestartsWithBotsAtWork(t *testing.T) {
	bottest.Run(t, bottest.Config{Flat: true, Properties: map[string]string{"view-distance": "2"}}, func(t *testing.T, r *bottest.Rig) {
		random := rand.New(rand.NewPCG(1, 2))
		for range 100 {
			job := start(t, r.Bot, r.Caller(), func(a *action.Actor) error {
				if _, err := action.Harvest(a, r.At(6, -1, 0), action.DigOptions{}); err != nil {
					return err
				}
				return walkOn(a)
			})
			r.Step(random.IntN(100)) // Some stops come during the join.
			r.StopServer()
			r.Step(random.IntN(20))
			r.StartServer()
			job.Stop()
			if _, panicked := errors.AsType[*safe.PanicError](job.Status().Err); panicked {
				t.Fatal(job.Status().Err)
			}
		}
		r.Call("dig_block", bottest.XYZ(r.At(6, -1, 0)), "+1 dirt")
	})
}
