package gamesettings

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/internal/properties"
)

var (
	paper    = Server{Flavour: "Paper", Release: "26.3", Bukkit: true}
	oldPaper = Server{Flavour: "Purpur", Release: "1.21.4", Bukkit: true}
	vanilla  = Server{Flavour: "vanilla", Release: "26.3 Pre-Release 1"}
	fabric   = Server{Flavour: "Fabric", Release: "1.21.10"}
)

// A case's want is a part of the caveat, or "" where there must be none.
type testCase struct {
	server      Server
	input, want string
}

func (c testCase) check(t *testing.T, got string) {
	t.Helper()
	if !strings.Contains(got, c.want) || c.want == "" && got != "" {
		t.Errorf("%q on %+v: got %q, want %q", c.input, c.server, got, c.want)
	}
}

func TestCommands(t *testing.T) {
	for _, c := range []testCase{
		{paper, "/minecraft:gamerule  keep_inventory true", "execute in minecraft:the_end run gamerule keep_inventory true"},
		{oldPaper, "difficulty hard", "execute in minecraft:the_nether run difficulty hard"},
		{paper, "weather clear", "overworld only"},
		{paper, "gamerule pvp", "overworld's value"},
		{paper, "execute in minecraft:the_nether run difficulty hard", ""},
		{paper, "say difficulty hard", ""},
		{vanilla, "gamerule pvp false", ""},
		{vanilla, "difficulty hard", "Set difficulty=hard"},
		{vanilla, "difficulty normal", ""},
		{Server{}, "difficulty hard", ""},
	} {
		caveat, _ := c.server.OfCommand(c.input, "2")
		c.check(t, caveat.String())
	}
}

func TestRejectedCommands(t *testing.T) {
	for _, c := range []testCase{
		{oldPaper, "gamerule pvp false", "set pvp=false in server.properties"},
		{vanilla, "pvp off", "gamerule pvp false"},
		{vanilla, "gamerule spawnMonsters false", "gamerule spawn_monsters false"},
		{vanilla, "gamerule pvp maybe", ""},
		{Server{}, "pvp off", ""},
	} {
		caveat, _ := c.server.OfRejected(c.input)
		c.check(t, caveat.String())
	}
}

func TestProperties(t *testing.T) {
	before, _ := properties.Parse("", []byte("difficulty=easy\npvp=true\nlevel-seed=1\n"))
	for _, c := range []testCase{
		{oldPaper, "difficulty=3", "\n  difficulty hard\n  execute in minecraft:the_nether run difficulty hard"},
		{vanilla, "difficulty=hard", ""},
		{vanilla, "pvp=false", "has no pvp key"},
		{paper, "pvp=false", "execute in minecraft:the_end run gamerule pvp false"},
		{fabric, "enable-command-block=true", "gamerule commandBlocksEnabled true"},
		{oldPaper, "pvp=false", ""},
		{paper, "difficulty=easy\npvp=true\nmotd=x", ""},
		{Server{}, "level-seed=2", "not changed by level-seed"},
	} {
		after, _ := properties.Parse("", []byte(c.input))
		c.check(t, strings.Trim(fmt.Sprint(c.server.OfProperties(before, after, true)), "[]"))
	}
}
