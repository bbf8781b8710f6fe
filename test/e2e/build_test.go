package e2e

import (
	"bytes"
	"fmt"
	"image/png"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestBuildsASchematicAndLooksAtIt(t *testing.T) {
	t.Parallel()
	var file bytes.Buffer
	testkit.Check(t, nbt.WriteGzip(&file, nbt.Compound(
		nbt.F("Version", nbt.Int(2)), nbt.F("Width", nbt.Short(3)), nbt.F("Height", nbt.Short(1)), nbt.F("Length", nbt.Short(1)),
		nbt.F("Palette", nbt.Compound(
			nbt.F("minecraft:gold_block", nbt.Int(0)), nbt.F("minecraft:oak_stairs[facing=west,half=bottom]", nbt.Int(1)),
			nbt.F("minecraft:water[level=0]", nbt.Int(2)))),
		nbt.F("BlockData", nbt.ByteArray([]byte{0, 1, 2})))))
	dir := serverFolder(t, "", "level-type=minecraft:flat\ngamemode=creative\nspawn-protection=0")
	testkit.WriteFiles(t, dir, map[string]string{"schematics/seat.schem": file.String(), "world/private.schem": file.String()})
	owner := startSandbox(t, dir).as("owner")

	origin := []int{0, -60, 3}
	owner.fails("build", args{"schematic": "../world/private", "origin": origin}, "schematics folder")
	owner.fails("build", args{"schematic": "absent", "origin": origin}, "absent")
	owner.call("build", args{"schematic": "seat", "origin": origin}, "Built 2 blocks", "left dry: 1 from (2, -60, 3) (it would run out")
	owner.call("build", args{"palette": args{"g": "glass"}, "layers": []string{" ", "g"}, "origin": origin}, "Built 1 block")
	for at, block := range map[string]string{"0 -60 3": "gold_block", "1 -60 3": "oak_stairs[facing=west]", "0 -59 3": "glass"} {
		owner.call("server_command", args{"command": fmt.Sprintf("execute if block %s %s", at, block)}, "Test passed")
	}

	result, err := owner.CallTool(t.Context(), &sdk.CallToolParams{Name: "look", Arguments: args{"yaw": 0, "pitch": 20}})
	testkit.Check(t, err)
	testkit.Contains(t, result.Content[0].(*sdk.TextContent).Text, "gold_block", "(0, -60, 3)")
	if size, err := png.DecodeConfig(bytes.NewReader(result.Content[1].(*sdk.ImageContent).Data)); err != nil || size.Width != 640 {
		t.Errorf("a picture of %+v (%v)", size, err)
	}
}
