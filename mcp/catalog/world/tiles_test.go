package world

import (
	"encoding/json"
	"testing"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/world"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/mcp/access"
	"github.com/mcsteward/mcsteward/mcp/tool"
	"github.com/mcsteward/mcsteward/test/anviltest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestThePageGetsLayersAndTiles(t *testing.T) {
	dir := t.TempDir()
	server, err := folder.Open(dir)
	testkit.Check(t, err)
	defer server.Close()
	page := tool.Set{Tools: Tools(world.NewReader(t.Context(), server, &job.Registry{}, func() bool { return false }), nil, nil, nil, nil).PageTools}
	ask := func(name, args string) (string, error) {
		found, _ := page.Find(name)
		result, err := found.Run(t.Context(), &tool.Call{Profile: &access.Profile{}}, json.RawMessage(args))
		if err != nil {
			return "", err
		}
		answer, err := json.Marshal(result.Data)
		return string(answer), err
	}
	want := func(name, args string, parts ...string) {
		t.Helper()
		answer, err := ask(name, args)
		testkit.Check(t, err)
		testkit.Contains(t, answer, parts...)
	}
	want("map_layers", `{}`, `"dimensions":[]`, `"colour":"#f01010"`)

	testkit.WriteFiles(t, dir, anviltest.Files(t, "world/region", anviltest.Chunk{Pos: cube.ColumnPos{X: -1}, Block: func(cube.Pos) string { return "stone" }}))
	testkit.WriteFiles(t, dir, map[string]string{"world/level.dat": anviltest.Level(t, `{SpawnX:-8,SpawnY:1,SpawnZ:9}`), "world/region/r.7.7.mca": ""})
	want("map_layers", `{}`, `{"label":"overworld","minX":-512,"minZ":0,"maxX":-1,"maxZ":511,"spawn":{"x":-8,"z":9}}`)
	const pngInBase64 = "iVBORw0KGgo"
	want("map_tile", `{"zoom":-3,"x":-1,"z":0}`, pngInBase64)
	want("map_tile", `{"zoom":-16,"x":65536,"z":-65536,"overlay":"entities"}`, pngInBase64)
	_, err = ask("map_tile", `{"zoom":1,"x":0,"z":0}`)
	testkit.Fails(t, err, "zoom")
}
