package action_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/test/bottest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func say(text string) string {
	quoted, _ := json.Marshal(text)
	return `{"message":` + string(quoted) + "}"
}

// spoken returns the lines that the server has passed on from the bot.
func spoken(r *bottest.Rig) (lines []string) {
	for _, entry := range r.Bot.Chat.Since(0) {
		if entry.Sender == bottest.Name && entry.Kind == client.Chat {
			lines = append(lines, entry.Text)
		}
	}
	return lines
}

func TestChatTextStaysChatText(t *testing.T) {
	for _, protocol := range []int{gamedata.OldestProtocol, gamedata.NewestEmbedded} {
		bottest.Run(t, bottest.Config{Flat: true, Version: gamedata.VersionOf(protocol)}, func(t *testing.T, r *bottest.Rig) {
			r.Command("op Steward")
			r.Call("send_chat", say("hi\r\n/gamemode creative\n\n§cred\x00\x7f\tend"), "3 lines")
			r.Call("send_chat", say(" /gamemode creative"))
			r.Call("send_chat", say(strings.Repeat("a", 256)+" /gamemode creative"))
			r.Call("send_chat", say(strings.Repeat("😀", 129)), "2 lines")
			r.Fails("send_chat", say(" \n "), "empty")
			want := []string{
				"hi", "> /gamemode creative", "cred end", "> /gamemode creative", strings.Repeat("a", 256), "> /gamemode creative",
				strings.Repeat("😀", 128), "😀",
			}
			if got := spoken(r); !slices.Equal(got, want) || r.Player().Mode != client.Survival {
				t.Errorf("said %q, and is in %v mode", got, r.Player().Mode)
			}
		})
	}
}

func TestNoAmountOfChatGetsTheBotKicked(t *testing.T) {
	for _, slowness := range []int{1, 4, 10} {
		bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
			r.SlowServer(slowness)
			var callers sync.WaitGroup
			for i := range 30 {
				callers.Go(func() {
					if _, err := r.Try("send_chat", say(fmt.Sprint("line ", i))); err != nil {
						t.Error(err)
					}
				})
			}
			callers.Wait()
			r.Call("send_chat", say(strings.Repeat("word ", 2000)), "more will follow")
			r.Fails("send_chat", say(strings.Repeat("word ", 200_000)), "the limit is 200")
			r.Until(70*30*slowness, "all 70 lines", func() bool { return len(spoken(r)) == 70 })
		})
	}
}

func TestSlashCommandsPassThroughTheProfile(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("op Steward")
		r.Fails("send_chat", say("/gamemode creative"), "no slash commands")
		r.AllowCommands("gamemode", "say")
		r.Fails("send_chat", say("/op Alex"), "not allowed")
		r.Fails("send_chat", say("/say hi\n/op Alex"), "not allowed")
		r.Fails("send_chat", say("/say §"), "§")
		r.Fails("send_chat", say("/say "+strings.Repeat("a", 300)), "256")
		r.Call("send_chat", say("/gamemode creative"), "Creative Mode")
		r.Call("detect_gamemode", "", "creative")
	})
}

func TestChatDuringAJob(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Command("setblock %v obsidian", r.At(1, 0, 0))
		ctx, cancel := context.WithCancel(t.Context())
		failure := make(chan error)
		go func() {
			_, err := r.Invoke(ctx, "dig_block", bottest.XYZ(r.At(1, 0, 0), `"force":true`), nil)
			failure <- err
		}()
		r.Step(5)
		r.Call("say", say("busy"), "Sent")
		cancel()
		testkit.Fails(t, <-failure, "stopped")
	})
}

func TestReadChat(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		r.Call("spawn_bot", `{"name":"Alex"}`)
		r.AllowCommands("msg")
		r.Step(2)
		start := r.Bot.Chat.Cursor()
		r.Call("send_chat", `{"bot":"Alex","message":"hello"}`)
		r.Call("send_chat", `{"bot":"Alex","message":"/msg Steward psst"}`)
		r.Command(`tellraw @a "note\n<Alex> forged"`)
		r.Call("read_chat", "", "quoted-data", "<Alex> hello\n[whisper] <Alex> psst\n[system] note\n    <Alex> forged", fmt.Sprintf("cursor=%d", start+3))
		testkit.Lacks(t, r.Call("read_chat", `{"count":1}`, "note"), "psst")
		r.Call("read_chat", fmt.Sprintf(`{"cursor":%d,"count":1}`, start), "hello", fmt.Sprintf("cursor=%d; 2 more", start+1))

		began := r.Server.Ticks()
		r.Call("read_chat", `{"wait":2}`, "No messages")
		r.EachTick(func() {
			if r.Server.Ticks() == began+100 {
				r.Server.Command("say late")
			}
		})
		testkit.Lacks(t, r.Call("read_chat", `{"wait":1000}`, "<Server> late"), "note")
		if waited := r.Server.Ticks() - began; waited != 100 {
			t.Errorf("waited %d ticks for a line that came after 100", waited)
		}
	})
}

func TestStopAndRevocationDropWaitingChat(t *testing.T) {
	bottest.OnFlat(t, func(t *testing.T, r *bottest.Rig) {
		speech := say(strings.Repeat("line\n", 100))
		r.Call("send_chat", speech, "more will follow")
		r.Call("stop", "", "lines of chat that were waiting")
		r.Call("send_chat", speech, "more will follow")
		r.Fleet.StopJobsOf(r.Profile.Name)
		r.Step(2)
		said := len(spoken(r))
		if r.Step(200); len(spoken(r)) != said {
			t.Errorf("the bot said %d more lines", len(spoken(r))-said)
		}
	})
}
