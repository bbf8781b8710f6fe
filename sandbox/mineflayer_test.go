//go:build peers

package sandbox_test

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/world"
	"github.com/mcsteward/mcsteward/sandbox"
	"github.com/mcsteward/mcsteward/test/bottest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestMineflayerSeesOurBlocksAndPlays(t *testing.T) {
	for _, protocol := range gamedata.Protocols() {
		version := gamedata.VersionOf(protocol)
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			seed := int64(protocol)
			s := serve(t, sandbox.Config{Version: version, Seed: seed}, "level-type=normal", "network-compression-threshold=256")
			referee := &referee{t: t, server: s}
			bottest.Run(t, bottest.Config{Version: version, Seed: seed}, func(t *testing.T, r *bottest.Rig) {
				referee.ours = surveyOf(t, r.Senses().World, r.Origin)
			})
			referee.watch(version)
			want(t, "requests", referee.requests, []string{"survey", "scene", "gather", "hurry", "inventory"})
			want(t, "chest", s.Container(s.Spawn().Offset(0, 0, 2)), items{"bread": 3, "iron_ingot": 1})
			testkit.Contains(t, s.Block(s.Spawn().Offset(2, 0, 0))+s.Block(s.Spawn().Offset(-2, 0, 0)), "crafting_table", "furnace[facing=east")
			want(t, "faults", s.Faults(), nil)
		})
	}
}

// survey is what a client sees of the two by two columns at the spawn.
type survey struct {
	Hash   string
	Counts items
}

func surveyOf(t *testing.T, seen *world.View, spawn cube.Pos) survey {
	corner, counts := cube.Pos{X: spawn.X &^ 15, Y: -64, Z: spawn.Z &^ 15}, items{}
	var states []byte
	for i := range 32 * 32 * 384 {
		state := seen.Block(corner.Offset(i&31, i>>10, i>>5&31))
		states = binary.BigEndian.AppendUint16(states, uint16(state))
		counts[seen.Release().Block(state).Name]++
	}
	if counts["iron_ore"] == 0 || counts["grass_block"] == 0 {
		t.Errorf("too little terrain to compare: %v", counts)
	}
	hash := sha256.Sum256(states)
	return survey{hex.EncodeToString(hash[:]), counts}
}

// referee keeps the server ticking while mineflayer plays, and answers its requests.
type referee struct {
	t        *testing.T
	server   *sandbox.Server
	ours     survey
	requests []string
}

func (r *referee) watch(version string) {
	t := r.t
	ctx, cancel := context.WithTimeout(t.Context(), 2*testkit.Patience)
	defer cancel()
	port := listenAndTick(ctx, t, r.server)

	script := testkit.Peers(t, "sandbox-player.js")
	peer := exec.CommandContext(ctx, "node", script, strconv.Itoa(port), version)
	var complaints strings.Builder
	peer.Stderr = &complaints
	answers, err := peer.StdinPipe()
	testkit.Check(t, err)
	requests, err := peer.StdoutPipe()
	testkit.Check(t, err)
	testkit.Check(t, peer.Start())
	for lines := bufio.NewScanner(requests); lines.Scan(); fmt.Fprintln(answers) {
		request, body, _ := strings.Cut(lines.Text(), " ")
		r.requests = append(r.requests, request)
		r.answer(request, []byte(body))
	}
	if err := peer.Wait(); err != nil {
		t.Fatalf("mineflayer: %v after %q\n%s\nignored: %v", err, r.requests, &complaints, r.server.Ignored())
	}
}

func (r *referee) answer(request string, body []byte) {
	s := r.server
	switch request {
	case "survey":
		var theirs survey
		testkit.Check(r.t, json.Unmarshal(body, &theirs))
		want(r.t, "what mineflayer sees", theirs, r.ours)
	case "scene":
		for _, command := range []string{
			"fill ~-2 ~-1 ~-2 ~2 ~-1 ~2 stone", "fill ~-2 ~ ~-2 ~2 ~2 ~2 air", "setblock ~1 ~ ~ oak_log",
			"setblock ~ ~ ~2 chest{Items:[{Slot:3b,id:bread,count:5}]}",
			"give Peer diamond_axe", "give Peer cobblestone 9", "give Peer coal", "give Peer raw_iron",
		} {
			s.Command(command)
		}
	case "gather":
		// The log may have bounced beyond the peer's reach, and the peer does not walk.
		testkit.Eventually(r.t, "the log to be picked up", func() bool {
			s.Command(`tp @e[type=item,name="Oak Log"] Peer`)
			return s.Player("Peer").Count("oak_log") == 1
		})
	case "hurry":
		for range 180 {
			s.Step()
		}
	case "inventory":
		var theirs items
		testkit.Check(r.t, json.Unmarshal(body, &theirs))
		want(r.t, "mineflayer's inventory", theirs, s.Player("Peer").Items)
		want(r.t, "what is left", []int{theirs["cobblestone"], theirs["bread"], theirs["iron_ingot"]}, []int{1, 2, 0})
	default:
		r.t.Errorf("mineflayer printed: %s %s", request, body)
	}
}

func TestMineflayerSeesARealWorldAsItWasSaved(t *testing.T) {
	for _, c := range []struct{ world, savedVersion, version string }{
		{"forest-1.18.1", "1.18.1", "26.1"}, {"built-1.20.5", "1.20.5", "1.21.4"}, {"snowy-1.21.11", "1.21.11", "1.21.11"},
	} {
		t.Run(c.world, func(t *testing.T) {
			t.Parallel()
			dir, copied := testkit.RealData(t, "worlds", c.world), t.TempDir()
			testkit.Check(t, os.CopyFS(copied, os.DirFS(dir))) // prismarine opens files for writing.
			s := serve(t, sandbox.Config{Version: c.version, Terrain: dir}, "network-compression-threshold=256")
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			question := struct {
				Port         int    `json:"port"`
				Version      string `json:"version"`
				Dir          string `json:"dir"`
				SavedVersion string `json:"savedVersion"`
			}{listenAndTick(ctx, t, s), c.version, copied, c.savedVersion}
			var answer struct {
				Compared    int
				Differences []string
				Feet        cube.Pos
			}
			testkit.AskPeer(t, "terrain-player.js", question, &answer)
			want(t, "blocks compared", answer.Compared, 9*16*16*384)
			want(t, "differences", answer.Differences, nil)
			want(t, "feet", answer.Feet, s.Spawn())
			want(t, "faults", s.Faults(), nil)
		})
	}
}

// listenAndTick runs a server in real time on a loopback port, which it returns, until ctx ends.
func listenAndTick(ctx context.Context, t *testing.T, s *sandbox.Server) (port int) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Check(t, err)
	go s.Serve(listener)
	go func() {
		defer listener.Close()
		for ; ctx.Err() == nil; time.Sleep(50 * time.Millisecond) {
			s.Step()
		}
	}()
	return listener.Addr().(*net.TCPAddr).Port
}
