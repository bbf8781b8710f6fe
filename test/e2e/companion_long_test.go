//go:build unix && long

package e2e

import (
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/botkit/join"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestABotListensRemembersAndTravels(t *testing.T) {
	t.Parallel()
	playScenes(t, map[string]scene{
		"orders": hearsAndObeys, "come": comesAcrossDimensions, "memory": remembersForItsOwnProfiles, "commands": sendsOnlyTravelCommands, "casting": castsObsidian,
	})
}

func hearsAndObeys(t *testing.T, s *steward) {
	w := newWorker(t, s, "Hearer", 200)
	speaker := func(name string) (*guest, func(string)) {
		g, err := joinAsGuest(t, s.dir, join.Options{Name: name})
		testkit.Check(t, err)
		w.command("tp %s %s", name, w.at(2, 0, 0))
		return g, func(text string) {
			testkit.Check(t, g.Conn.Send(&proto.Chat{Message: text, Time: time.Now().UnixMilli()}))
		}
	}
	ann, annSays := speaker("Ann")
	_, eveSays := speaker("Eve")

	// The script has no end, so only the mention can end the wait. Eve is not on the owner's list.
	eveSays("Hearer, stop")
	ann.awaitHearing("<Eve> Hearer, stop")
	w.owner.call("run_code", w.named(args{"code": "for (;;) sleep(50)"}), "is running after", "quoted-data", "<Eve> Hearer, stop")
	for _, order := range [][2]string{{"stop", "Stopped."}, {"follow me", "Following you."}, {"stay", "Staying here."}} {
		annSays("Hearer, " + order[0])
		ann.awaitHearing("<Hearer> " + order[1])
	}
	w.owner.awaitText("script_status", w.named(nil), "stay")
}

// Sam is played by another mcsteward, since an instance does not obey its own bots.
func comesAcrossDimensions(t *testing.T, s *steward) {
	w := newWorker(t, s, "Page", 1000)
	w.command("gamemode creative Page")
	w.command("fill %s %s obsidian", w.at(-1, -1, 2), w.at(2, 3, 2))
	w.command("fill %s %s nether_portal", w.at(0, 0, 2), w.at(1, 2, 2))
	w.await("get_block_info", w.place(1, 2, 2, nil), "nether_portal")
	sam := botOverStdio(t, gamePort(t, s.dir), "--username", "Sam")
	sam.call("get_position", nil)
	w.command("gamemode creative Sam")
	w.command("execute in the_nether run tp Sam %d 64 6", w.x/8+6)
	sam.awaitText("get_position", nil, "the_nether")

	sam.call("send_chat", args{"message": "Page, come"})
	w.await("script_status", nil, "(come, on Page) finished")
	w.do("get_position", nil, "the_nether")
	w.do("find_entity", args{"type": "player", "maxDistance": 5}, `player "Sam"`)
	w.do("recall", args{"name": "portals"}, "overworld")
}

func remembersForItsOwnProfiles(t *testing.T, s *steward) {
	w := newWorker(t, s, "Scribe", 400)
	w.do("remember", args{"name": "sum", "code": "6 * 7", "note": "the answer"})
	w.do("run_code", args{"script": "sum"}, "42")
	w.command("setblock %s red_bed[facing=east,part=head]", w.at(3, 0, 0))
	w.set(2, 0, 0, "red_bed[facing=east,part=foot]")
	w.do("use", w.place(2, 0, 0, nil), "Respawn point set")
	w.await("recall", args{"name": "bed"}, ", -60, 0)")
	stranger := connect(t, s.transport(tokenOf("stranger")), nil)
	testkit.Lacks(t, stranger.fails("recall", w.named(args{"name": "sum"}), "only these bots"), "answer")
}

// The sandbox has no such commands, so its complaint shows that one was sent.
func sendsOnlyTravelCommands(t *testing.T, s *steward) {
	w := newWorker(t, s, "Homer", 600)
	w.do("send_chat", args{"message": "/home"})
	w.await("read_chat", nil, "Unknown")
	w.player.fails("send_chat", w.named(args{"message": "/tpaccept"}), "not allowed")
}

// The frame lacks one block, and a wall to pour against is there, since a whole cast takes minutes.
func castsObsidian(t *testing.T, s *steward) {
	w := newWorker(t, s, "Caster", 800, "flint_and_steel", "water_bucket", "lava_bucket")
	w.command("fill %s %s dirt", w.at(-1, 0, -4), w.at(2, 4, -4))
	w.command("fill %s %s obsidian", w.at(-1, 0, -3), w.at(2, 4, -3))
	w.command("fill %s %s air", w.at(0, 1, -3), w.at(1, 3, -3))
	w.command("setblock %s air", w.at(0, 0, -3))
	w.set(0, -3, 1, "stone")
	w.do("make_portal", w.place(-1, 0, -3, nil), "is lit", "cast 1 obsidian")
	w.wantBlock(0, 0, -3, "obsidian")
	w.wantBlock(0, 1, -3, "nether_portal")
}
