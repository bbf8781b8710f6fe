package players

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/test/testkit"
	"github.com/mcsteward/mcsteward/wrapper"
)

// pathExists follows an NBT path of keys and "[]", as the game does.
func pathExists(tag nbt.Tag, path []string) bool {
	if len(path) == 0 {
		return tag.Exists()
	}
	key, isList := strings.CutSuffix(path[0], "[]")
	if !isList {
		return pathExists(tag.Get(key), path[1:])
	}
	return slices.ContainsFunc(slices.Collect(tag.Get(key).Items()), func(item nbt.Tag) bool { return pathExists(item, path[1:]) })
}

// answerAbout answers "execute unless data" and "data get" about Ann.
func answerAbout(ann nbt.Tag, command string) string {
	tests, get, _ := strings.Cut(command, "data get entity Ann")
	for _, test := range strings.Split(tests, "unless data entity Ann ")[1:] {
		if pathExists(ann, strings.Split(strings.Fields(test)[0], ".")) {
			return ""
		}
	}
	if get != "" {
		if ann = ann.Get(get[1:]); !ann.Exists() {
			return "Found no elements matching" + get
		}
	}
	return "Ann has the following entity data: " + ann.String()
}

func TestBooksNeverReachAnOldServersLog(t *testing.T) {
	item := func(id, components string) string {
		return `{id:"minecraft:` + id + `",count:1,components:{` + components + `}}`
	}
	box := func(inner string) string {
		return item("shulker_box", `"minecraft:container":[{slot:0,item:`+inner+`}]`)
	}
	bundle := func(inner string) string { return item("bundle", `"minecraft:bundle_contents":[`+inner+`]`) }
	signed := item("written_book", `"minecraft:written_book_content":{title:{raw:"FORGED"}}`)
	stone := item("stone", "")
	for _, c := range []struct {
		release, carried, ender, more string
		wantItem, wantProblem         string
		commands                      int
	}{
		{release: "1.21.4", carried: box(stone), ender: bundle(stone), wantItem: "shulker_box", commands: 2},
		{release: "1.21.4", carried: quill, wantItem: "dirt", wantProblem: "Inventory: from the save"},
		{release: "1.21", carried: box(signed), wantItem: "dirt", wantProblem: "Inventory: from the save"},
		{release: "1.21.1", carried: bundle(bundle(bundle(quill))), wantItem: "dirt", wantProblem: "Inventory: from the save"},
		{release: "1.21.1", carried: stone, ender: box(bundle(quill)), wantItem: "stone", wantProblem: "EnderItems: from the save"},
		{release: "1.21.1", carried: stone, more: ",RootVehicle:{Entity:{Items:[" + quill + "]}}", wantItem: "stone"},
		{release: "1.21.10", carried: quill, wantItem: "writable_book", commands: 2},
		{release: "26.1 Snapshot 1", carried: quill, wantItem: "writable_book", commands: 2},
	} {
		synctest.Test(t, func(t *testing.T) {
			ann, err := nbt.Parse(`{Pos:[1.0d,2.0d,3.0d],Health:7.0f,Inventory:[` + c.carried + `],EnderItems:[` + c.ender + `]` + c.more + `}`)
			testkit.Check(t, err)
			f := newFixture(t, map[string]string{"world/playerdata/" + annID + ".dat": save(t, `{Health:20.0f,Inventory:[`+item("dirt", "")+`]}`)})
			synctest.Wait()
			var log string
			f.started, f.answer = time.Now(), func(command string) string {
				reply := answerAbout(ann, command)
				log += reply
				return reply
			}
			f.become(wrapper.Running, map[string]string{"list uuids": "There are 1 of a max of 20 players online: Ann (" + annID + ")"})
			f.print("[12:00:00 INFO]: ", "Starting minecraft server version "+c.release)
			p := f.get("Ann")
			if !p.Live || p.State.Health != 7 || p.State.Inventory[0].ID != c.wantItem || c.commands > 0 && len(f.sent) != c.commands {
				t.Errorf("%+v: got %+v after %d commands", c, p.State, len(f.sent))
			}
			if strings.Contains(log, "FORGED") && c.wantItem != "writable_book" {
				t.Errorf("%+v: the log holds the book: %s", c, log)
			}
			if c.wantProblem == "" {
				testkit.Check(t, errors.Join(p.Problems...))
			} else {
				testkit.Fails(t, errors.Join(p.Problems...), c.wantProblem)
				testkit.Check(t, os.RemoveAll(filepath.Join(f.path, "world")))
				testkit.Fails(t, errors.Join(f.get("Ann").Problems...), "left out")
			}
		})
	}
}
