package players

import (
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/test/testkit"
	"github.com/mcsteward/mcsteward/wrapper"
	"github.com/mcsteward/mcsteward/wrapper/console"
)

const quill = `{id:"minecraft:writable_book",count:1,components:{"minecraft:writable_book_content":{pages:[{raw:"FORGED"}]}}}`

// oldServer runs 1.21.4, where every target has that data.
func oldServer(t *testing.T, snbt string) *fixture {
	data, err := nbt.Parse(snbt)
	testkit.Check(t, err)
	f := newFixture(t, nil)
	synctest.Wait()
	f.started, f.answer = time.Now(), func(command string) string {
		words := strings.Fields(command)
		for i, word := range words {
			if word == "unless" && pathExists(data, strings.Split(words[i+map[string]int{"entity": 4, "block": 6}[words[i+2]]], ".")) {
				return ""
			}
		}
		return "It has the following data: " + data.String()
	}
	f.become(wrapper.Running, map[string]string{})
	f.print("[12:00:00 INFO]: ", "Starting minecraft server version 1.21.4")
	return f
}

func (f *fixture) command(command string) console.Reply {
	f.t.Helper()
	reply, err := f.WithoutBooks(f).Run(f.t.Context(), command, console.Options{})
	testkit.Check(f.t, errors.Join(err, console.CheckCommand(f.sent[len(f.sent)-1])))
	return reply
}

func TestDataGetPrintsNoBookOnAnOldServer(t *testing.T) {
	boxed := `{components:{"minecraft:container":[{item:` + quill + `}]}}`
	for command, data := range map[string]string{
		"data get entity Ann":                                                     `{EnderItems:[` + boxed + `]}`,
		"minecraft:DATA  get entity Ann SelectedItem":                             `{SelectedItem:` + quill + `}`,
		`data get entity @e[name="a b", limit=1] "Item"`:                          `{Item:` + quill + `}`,
		"data get entity Ann {OnGround:1b}":                                       `{RootVehicle:{Entity:{Items:[` + quill + `]}}}`,
		"execute as @a run data get entity @s Inventory":                          `{Inventory:[` + quill + `]}`,
		"data get block 1 2 3":                                                    `{Book:` + quill + `}`,
		"data get block ~ ~1 ~ Items[0].components":                               `{Items:[` + quill + `]}`,
		"execute in the_nether run data get block 1 2 3":                          `{item:` + boxed + `}`,
		`execute as @e[name="run data get block 0 0 0 x"] run data get entity @s`: `{HandItems:[` + quill + `]}`,
	} {
		synctest.Test(t, func(t *testing.T) {
			if reply := oldServer(t, data).command(command); len(reply.Lines) > 0 || reply.Note == "" {
				t.Errorf("%s: got %+v", command, reply)
			}
			testkit.Contains(t, oldServer(t, `{Items:[{id:"stone"}],Inventory:[{id:"stone"}]}`).command(command).Text(), "stone")
		})
	}
}

func TestDataGetIsOtherwiseSentAsGiven(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := oldServer(t, `{}`)
		wantSent := func(command string) {
			t.Helper()
			if f.command(command); f.sent[len(f.sent)-1] != command {
				t.Errorf("%s was sent as %.80s", command, f.sent[len(f.sent)-1])
			}
		}
		for _, command := range []string{
			"data get entity Ann Pos", "data get block 1 2 3 Items[0].id", "data get block 1 2 3 front_text",
			"data get storage a:b", "data get entity", "say run data get entity Ann", "list",
		} {
			wantSent(command)
		}
		f.command("data get entity @r Inventory[0]")
		testkit.Contains(t, f.sent[len(f.sent)-1], "execute if data entity @r UUID as @r unless data entity @s Inventory[].", " run data get entity @s Inventory[0]")

		f.print("[12:00:00 INFO]: ", "Starting minecraft server version 1.21.5")
		wantSent("data get entity Ann")

		f = oldServer(t, `{}`)
		f.answer = func(command string) string { return command + "<--[HERE]" }
		wantSent("data get block 1 2")

		// Where the game wants one entity it refuses @e, so that no command prints them all.
		f.answer = func(command string) string {
			if strings.Contains(command, "entity @e") {
				return "Only one entity is allowed, but the provided selector allows more than one\n...entity @e<--[HERE]"
			}
			return "Cow has the following entity data: {}"
		}
		testkit.Contains(t, f.command("data get entity @e").Text(), "Only one entity")
	})
}
