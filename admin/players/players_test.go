package players

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/Tnze/go-mc/offline"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/botkit/join"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/test/testkit"
	"github.com/mcsteward/mcsteward/wrapper"
	"github.com/mcsteward/mcsteward/wrapper/console"
)

const annID, bobID = "069a79f4-44e9-4726-a5be-fca90e38aaf5", "853c80ef-3c37-49fd-aa49-938b674adae6"

// fixture is a folder, and a server that gives set replies.
type fixture struct {
	*Directory
	t    *testing.T
	path string
	feed *console.Feed

	mu      sync.Mutex
	state   wrapper.State
	started time.Time // zero, as under attach, unless a test sets it
	changed chan struct{}
	replies map[string]string
	answer  func(command string) string // for a command that is not in replies
	sent    []string
}

func newFixture(t *testing.T, files map[string]string) *fixture {
	f := &fixture{t: t, path: t.TempDir(), feed: console.NewFeed(), state: wrapper.Stopped, changed: make(chan struct{})}
	testkit.WriteFiles(t, f.path, files)
	dir, err := folder.Open(f.path)
	testkit.Check(t, err)
	t.Cleanup(func() { dir.Close() })
	ping := func(context.Context) (join.Status, error) { return join.Status{Online: 2, MaxPlayers: 10}, nil }
	f.Directory = NewDirectory(t.Context(), dir, f, f.feed, ping)
	return f
}

func (f *fixture) Status() wrapper.Status {
	f.mu.Lock()
	defer f.mu.Unlock()
	return wrapper.Status{State: f.state, Started: f.started}
}

func (f *fixture) Changed() <-chan struct{} {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.changed
}

// Run takes a server without replies for a frozen one.
func (f *fixture) Run(_ context.Context, command string, _ console.Options) (console.Reply, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.sent = append(f.sent, command); f.replies == nil {
		return console.Reply{}, console.ErrNoAnswer
	}
	reply, known := f.replies[command]
	if !known && f.answer != nil {
		reply = f.answer(command)
	}
	return console.Reply{Lines: strings.FieldsFunc(reply, func(r rune) bool { return r == '\n' })}, nil
}

// become must be called inside a synctest bubble, as must print.
func (f *fixture) become(state wrapper.State, replies map[string]string) {
	f.mu.Lock()
	f.state, f.replies = state, replies
	close(f.changed)
	f.changed = make(chan struct{})
	f.mu.Unlock()
	synctest.Wait()
}

func (f *fixture) print(header string, messages ...string) {
	for _, message := range messages {
		f.feed.Publish(header + message + "\n")
	}
	synctest.Wait()
}

func (f *fixture) expectOnline(want string) {
	f.t.Helper()
	online := f.Online(f.t.Context())
	var names []string
	for _, session := range online.Players {
		names = append(names, session.Name)
	}
	if got := fmt.Sprint(online, " ", names); got != want {
		f.t.Errorf("got %s, want %s", got, want)
	}
}

func (f *fixture) get(name string) Player {
	f.t.Helper()
	player, err := f.Get(f.t.Context(), name)
	testkit.Check(f.t, err)
	return player
}

func save(t *testing.T, snbt string) string {
	tag, err := nbt.Parse(snbt)
	testkit.Check(t, err)
	var file bytes.Buffer
	testkit.Check(t, nbt.WriteGzip(&file, tag))
	return file.String()
}

func entry(name, id, more string) string {
	return fmt.Sprintf(`[{"name":%q,"uuid":%q%s}]`, name, id, more)
}

const header = "[12:00:00 INFO]: "

func login(name string) string {
	return name + "[/192.0.2.1:5] logged in with entity id 1 at (0, 0, 0)"
}

func TestTrackingAndWatching(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, nil)
		heard := make(chan string, 100)
		go f.Watch(t.Context(), func(who Identity, _ bool) { heard <- who.Name })
		f.become(wrapper.Running, nil)
		f.print(header, "UUID of player Ann is "+annID, login("Ann"), "System chat: Nickname joined the game", login("Bob"),
			"<Ann> "+login("Eve"), "<Ann> Bob lost connection: x", "[Ann] Bob left the game", "Cat (/192.0.2.1:5) lost connection: banned")
		const unconfirmed = " (by the log; the server did not confirm it) "
		f.expectOnline("2" + unconfirmed + "[Ann Bob]")
		if got := f.get(annID); got.Name != "Ann" || !got.Online || got.Live {
			t.Errorf("got %+v", got)
		}
		f.print(header, "Ann lost connection: Timed out")
		f.expectOnline("1" + unconfirmed + "[Bob]")
		f.become(wrapper.Crashed, nil)
		f.expectOnline("0 (server crashed) []")
		f.become(wrapper.Running, nil)
		f.print(header, "Dee (formerly known as D) joined the game", "<Dee> Eve joined the game")
		f.expectOnline("1" + unconfirmed + "[Dee]")
		for _, want := range []string{"Ann", "Bob", "Ann", "Bob", "Dee"} {
			if got := <-heard; got != want {
				t.Errorf("heard of %s, want %s", got, want)
			}
		}
		if len(heard) > 0 {
			t.Errorf("heard of %s too", <-heard)
		}
	})
}

func TestTheServersListIsPolledWhereThereIsNoLog(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, nil)
		// A plugin has taken over "list", as Essentials does.
		replies := func(list string) map[string]string {
			return map[string]string{"list uuids": "Error: That group does not exist!", "minecraft:list uuids": "There are " + list}
		}
		f.become(wrapper.Running, replies("1 of a max of 20 players online: Ann ("+annID+")"))
		f.expectOnline("1 of 20 [Ann]")
		heard := make(chan string, 100)
		go f.Watch(t.Context(), func(who Identity, _ bool) { heard <- who.Name })
		synctest.Wait()
		f.become(wrapper.Running, replies("2 of a max of 20 players online: Ann ("+annID+"), .Bob ("+bobID+")"))
		if got := <-heard; got != ".Bob" {
			t.Errorf("heard of %s", got)
		}
	})
}

func TestAnUnfamiliarConsole(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, nil)
		synctest.Wait()
		f.started = time.Now()
		f.become(wrapper.Running, map[string]string{})
		f.print("January 2nd 2027, 05:00:00 [INFO]: ", "Ann (127.0.0.1) connected", "Bob (::1) connected", "<Ann> [INFO]: Eve (x) connected", "Bob disconnected")
		f.expectOnline("2 of 10 (1 without a name, which this server does not give) [Ann]")
		if f.get("ann"); len(f.sent) > 0 {
			t.Errorf("it was sent %q", f.sent)
		}
	})
}

const (
	body = `Pos:[1.5d,64.0d,-2.5d],Rotation:[90.0f,0.0f],Dimension:"minecraft:the_nether",Health:7.5f,foodLevel:18,XpLevel:3,playerGameType:2,SelectedItemSlot:1,` +
		`active_effects:[{id:"minecraft:speed",amplifier:1b,duration:200}],LastDeathLocation:{pos:[I;1,2,3],dimension:"minecraft:the_end"},`
	// oldLayout is how 1.21.4 keeps what newLayout does from 1.21.5.
	oldLayout = `{` + body + `SpawnX:4,SpawnY:5,SpawnZ:6,Inventory:[{Slot:1b,id:"minecraft:iron_sword",count:1,components:{"minecraft:damage":9,` +
		`"minecraft:custom_name":'{"text":"Ex","extra":["calibur"]}',"minecraft:enchantments":{levels:{"minecraft:sharpness":5}}}},{Slot:9b,id:"minecraft:dirt",count:64},` +
		`{Slot:103b,id:"minecraft:iron_helmet",count:1},{Slot:100b,id:"minecraft:iron_boots",count:1},{Slot:-106b,id:"minecraft:shield",count:1}]}`
	newLayout = `{` + body + `respawn:{pos:[I;4,5,6]},Inventory:[{Slot:1b,id:"minecraft:iron_sword",components:{"minecraft:damage":9,` +
		`"minecraft:custom_name":"Excalibur","minecraft:enchantments":{"minecraft:sharpness":5}}},{Slot:9b,id:"minecraft:dirt",count:64}],` +
		`equipment:{head:{id:"minecraft:iron_helmet",count:1},feet:{id:"minecraft:iron_boots",count:1},offhand:{id:"minecraft:shield",count:1}}}`
	sword     = `iron_sword x1 named "Excalibur" (sharpness 5, damage 9)`
	described = `Position: 1.50, 64.00, -2.50 in the_nether (yaw 90, pitch 0)
Health: 7.5; food: 18; experience level: 3
Game mode: adventure
Equipment: [main hand] ` + sword + `; [off hand] shield x1; [head] iron_helmet x1; [feet] iron_boots x1
Inventory (slots 0-8 are the hotbar): [1] ` + sword + `; [9] dirt x64
Effects: speed 2, 10s left
Respawn point: 4, 5, 6 in overworld
Last death: 1, 2, 3 in the_end`
)

func TestOfflinePlayersInBothLayouts(t *testing.T) {
	for data, places := range map[string][2]string{oldLayout: {"playerdata", "stats"}, newLayout: {"players/data", "players/stats"}} {
		file := "my world/" + places[0] + "/" + annID + ".dat"
		f := newFixture(t, map[string]string{
			"server.properties": "level-name=my world\r\n", file: save(t, data),
			"my world/" + places[1] + "/" + annID + ".json": `{"stats":{"minecraft:custom":{"minecraft:play_time":72000,"minecraft:deaths":2}}}`,
			"usercache.json":      entry("Ann", annID, ""),
			"ops.json":            "\ufeff" + entry("Ann", strings.ToUpper(annID), `,"level":"3"`) + "\r\n",
			"whitelist.json":      entry("Ann", bobID, ""), // The game goes by the UUID.
			"banned-players.json": entry("Ann", annID, `,"reason":"griefing","expires":"forever"`),
		})
		saved := time.Now().Add(-time.Hour).Truncate(time.Second)
		testkit.Check(t, os.Chtimes(filepath.Join(f.path, file), saved, saved))
		for _, query := range []string{"Ann", " aNN ", annID, strings.ReplaceAll(annID, "-", "")} {
			p := f.get(query)
			if p.Name != "Ann" || p.Online || !p.Saved.Equal(saved) || *p.Stats != (Stats{time.Hour, 2}) || p.OperatorLevel != 3 || p.Whitelisted || p.Ban.Reason != "griefing" {
				t.Errorf("%q: got %+v", query, p)
			}
			if got := p.State.String(); got != described {
				t.Fatalf("got\n%s\nwant\n%s", got, described)
			}
		}
		_, err := f.Get(t.Context(), "Anne")
		testkit.Fails(t, err, "did you mean Ann?")
	}
}

func TestLiveValuesReplaceTheSave(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, map[string]string{"world/playerdata/" + annID + ".dat": save(t, `{Health:20.0f}`)})
		const list, says = "There are 1 of a max of 20 players online: Ann (" + annID + ")", "[Red] Ann has the following entity data: "
		f.become(wrapper.Running, map[string]string{"list uuids": list, "data get entity Ann": says + `{book:"line` + "\n" + `two",` + newLayout[1:]})
		if p := f.get("ann"); !p.Live || p.State.String() != described {
			t.Errorf("got %+v", p)
		}

		replies := map[string]string{"list uuids": list, "data get entity Ann": says + "{Pos: [1" + console.CutMark}
		data, _ := nbt.Parse(oldLayout)
		for _, name := range dataFields {
			if replies["data get entity Ann "+name] = says + data.Get(name).String(); !data.Get(name).Exists() {
				replies["data get entity Ann "+name] = "Found no elements matching " + name
			}
		}
		f.become(wrapper.Running, replies)
		if p := f.get("Ann"); !p.Live || p.State.String() != described {
			t.Errorf("field by field: got %+v", p)
		}

		f.become(wrapper.Running, map[string]string{"list uuids": list}) // Folia has no "data".
		if p := f.get("Ann"); p.Live || p.State.Health != 20 || len(p.Problems) != 1 {
			t.Errorf("got %+v", p)
		}
	})
}

func TestListAndNamesBeyondTheUserCache(t *testing.T) {
	cat := offline.NameToUUID("Cat").String()
	f := newFixture(t, map[string]string{
		"world/playerdata/" + annID + ".dat":   save(t, `{bukkit:{lastKnownName:"Ann"}}`),
		"world/playerdata/" + cat + ".dat":     "damaged",
		"world/playerdata/" + cat + ".dat_old": save(t, `{Health:5.0f}`),
		"whitelist.json":                       entry("Bob", bobID, ""),
		"banned-players.json":                  entry("Bob", bobID, `,"expires":"2020-01-01 00:00:00 +0000"`),
		"ops.json":                             "[\n{\"name\": \"Ann\",}\n]",
	})
	list := f.List(t.Context())
	var labels []string
	for _, who := range list.Everyone {
		labels = append(labels, who.Label())
	}
	if slices.Sort(labels[:2]); !slices.Contains(labels, "Ann") || !slices.Contains(labels, cat) || labels[2] != "Bob" || !list.Everyone[2].Whitelisted || list.Everyone[2].Ban != nil {
		t.Errorf("got %+v", list.Everyone)
	}
	testkit.Fails(t, errors.Join(list.Problems...), "ops.json", "line 2")
	if p := f.get("ann"); p.UUID.String() != annID {
		t.Errorf("got %+v", p)
	}
	if p := f.get("Cat"); p.State.Health != 5 {
		t.Errorf("got %+v", p)
	}
	if names := f.Names("b"); !slices.Equal(names, []string{"Bob"}) {
		t.Errorf("got %q", names)
	}
}

func TestBotsAreRefusedPlayersNames(t *testing.T) {
	id := offline.NameToUUID("Steward").String()
	for _, c := range []struct{ file, content, reason string }{
		{"ops.json", entry("STEWARD", annID, ""), "operator"},
		{"ops.json", entry("Renamed", id, ""), "operator"},
		{"banned-players.json", entry("Steward", annID, ""), "banned"},
		{"ops.json", "{", "cannot tell"},
		{"whitelist.json", entry("steward", annID, ""), "whitelist"},
		{"usercache.json", entry("Steward", annID, ""), "user cache"},
		{"world/playerdata/" + id + ".dat", "", "player data"},
		{"world/players/data/" + id + ".dat", "", "player data"},
		{"world/playerdata/" + annID + ".dat", save(t, `{bukkit:{lastKnownName:"Steward"}}`), "player data"},
	} {
		files := map[string]string{c.file: c.content}
		testkit.Fails(t, newFixture(t, files).AdmitBot("Steward"), c.reason)

		// A bot that came first keeps its name, across restarts, but never gains rights.
		first := newFixture(t, nil)
		testkit.Check(t, first.AdmitBot("Steward"))
		files[botsFile] = testkit.ReadFile(t, first.path, botsFile)
		err := newFixture(t, files).AdmitBot("Steward")
		if refused := c.file == "ops.json" || c.reason == "banned"; refused != (err != nil) {
			t.Errorf("%s, for a known bot: %v", c.file, err)
		}
	}
	testkit.Fails(t, newFixture(t, nil).AdmitBot("a\nAnn"), "cannot be")
}

func TestRealSaves(t *testing.T) {
	const id = "58f6356e-b30c-4811-8bfc-d72a9ee99e73"
	f := newFixture(t, map[string]string{"server.properties": "level-name=" + filepath.ToSlash(testkit.RealData(t, "saves", "pre-1.21"))})
	testkit.Contains(t, f.get(id).State.String(), "-8.50, 72.00, -0.50 in overworld", "Health: 20;", "creative", "empty")

	level, err := nbt.ReadGzip(strings.NewReader(testkit.ReadFile(t, testkit.RealData(t, "saves", "1.21.11", "level.dat"))))
	testkit.Check(t, err)
	testkit.Contains(t, readState(level.Get("Data", "Player")).String(), "884.26, 78.98, 357.06 in overworld (yaw 108, pitch 27)", "creative", "Equipment: none")
}
