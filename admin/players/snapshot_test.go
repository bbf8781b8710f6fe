package players

import (
	"errors"
	"io/fs"
	"testing"
	"testing/fstest"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/test/fixtures"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestAPlayerIsReadFromASnapshot(t *testing.T) {
	const id = "069a79f4-44e9-42fa-a5be-fca90e38aaf5"
	live, err := folder.Open(t.TempDir())
	testkit.Check(t, err)
	defer live.Close()
	var snapshot fs.FS = fstest.MapFS{
		"server.properties":             {Data: []byte("level-name=old")},
		"ops.json":                      {Data: []byte(`[{"name": "Alex", "uuid": "` + id + `", "level": 3.0}]`)},
		"old/playerdata/" + id + ".dat": {Data: []byte(fixtures.PlayerSave(t))},
		"old/stats/" + id + ".json":     {Data: []byte(`{"stats": {"minecraft:custom": {"minecraft:deaths": 2.0}}}`)},
	}
	d := &Directory{dir: live}
	player, err := d.GetIn(snapshot, "alex")
	if err != nil || player.State == nil || player.OperatorLevel != 3 || player.Stats == nil || player.Stats.Deaths != 2 {
		t.Errorf("%+v, %v", player, err)
	}
	if _, err := d.GetIn(snapshot, "Nobody"); !errors.Is(err, ErrUnknownPlayer) {
		t.Error(err)
	}
}
