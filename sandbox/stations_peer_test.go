//go:build peers

package sandbox_test

import (
	"bufio"
	"context"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/sandbox"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestMineflayerWorksOurStations(t *testing.T) {
	for _, version := range []string{"1.21.1", "1.21.11"} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			s := serve(t, sandbox.Config{Version: version})
			ctx, cancel := context.WithTimeout(t.Context(), testkit.Patience)
			defer cancel()
			peer := exec.CommandContext(ctx, "node", testkit.Peers(t, "station-player.js"), strconv.Itoa(listenAndTick(ctx, t, s)), version)
			var complaints strings.Builder
			peer.Stderr = &complaints
			answers, err := peer.StdinPipe()
			testkit.Check(t, err)
			requests, err := peer.StdoutPipe()
			testkit.Check(t, err)
			testkit.Check(t, peer.Start())
			lines := bufio.NewScanner(requests)
			lines.Scan()
			for _, command := range []string{
				"setblock ~2 ~ ~ enchanting_table", "setblock ~-2 ~ ~ stonecutter", "setblock ~ ~ ~2 oak_sign",
				`summon villager ~ ~ ~-2 {NoAI:1b,Offers:{Recipes:[{buy:{id:"wheat",count:20},sell:{id:"emerald",count:1}}]}}`,
				"give Peer wheat 45", "give Peer iron_pickaxe", "give Peer lapis_lazuli 3", "give Peer basalt 4", "xp add Peer 9 levels",
			} {
				s.Command(command)
			}
			fmt.Fprintln(answers)
			if lines.Scan() {
				want(t, "inventory", s.Player("Peer").Items, items{"wheat": 5, "emerald": 2, "iron_pickaxe": 1, "lapis_lazuli": 1, "polished_basalt": 4})
				want(t, "sign", s.Sign(s.Spawn().Offset(0, 0, 2)).Front, [4]string{"Hello", "world"})
			}
			testkit.Check(t, answers.Close())
			if err := peer.Wait(); err != nil || lines.Text() != "done" {
				t.Fatalf("mineflayer: %v\n%s\nignored: %v", err, &complaints, s.Ignored())
			}
		})
	}
}
