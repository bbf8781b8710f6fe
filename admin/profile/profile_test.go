package profile

import (
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/admin/jvm"
)

// stack expands short names, innermost first, to frames.
func stack(short string) (frames []string) {
	names := strings.NewReplacer("park", "jdk.internal.misc.Unsafe.park() java.util.concurrent.locks.LockSupport.parkNanos", "M.", "net.minecraft.server.MinecraftServer.")
	for name := range strings.FieldsSeq(names.Replace(short) + " java.lang.Thread.run") {
		frames = append(frames, strings.TrimSuffix(name, "()")+"()")
	}
	return frames
}

func TestIsIdle(t *testing.T) {
	for short, want := range map[string]bool{
		"park M.waitForTasks M.managedBlock M.waitUntilNextTick M.runServer":                           true,
		"park M.recordTaskExecutionTimeWhileWaiting M.runServer":                                       true,
		"park brx.A M.A brx.b M.b M.x_ M.y M.a":                                                        true,
		"park brx.A brx.b aru.a dgj.a dgj.a dgj.a_ bum.h ard.a dgj.a ard.a M.c M.a M.y M.a":            false,
		"park M.waitForTasks M.managedBlock M.getChunk M.doRunTask M.waitUntilNextTick M.runServer":    false,
		"M.pollTask M.recordTaskExecutionTimeWhileWaiting M.runServer":                                 false,
		"java.lang.Thread.sleep org.example.Shop.wait M.runServer":                                     false,
		"jdk.internal.misc.Unsafe.PARK java.util.concurrent.locks.LockSupport.untimed M.a M.runServer": false,
	} {
		if IsIdle(stack(short)) != want {
			t.Errorf("want %t for %s", want, short)
		}
	}
}

func TestPhaseIgnoresWhatHappensWithinOneCall(t *testing.T) {
	const loop = " M.tickChildren M.tickServer M.runServer"
	if Phase(stack("org.example.A.x"+loop)) != Phase(stack("M.getChunk org.example.A.y org.example.A.x"+loop)) ||
		Phase(stack("org.example.A.x"+loop)) == Phase(stack("org.example.A.x M.tickConnection"+loop)) {
		t.Error("the phases are wrong")
	}
}

func TestHolderOfAMonitorIsBlamed(t *testing.T) {
	dump := jvm.ParseDump("\"Server thread\" #1 prio=5\n\tat game.tick(G:1)\n\t- waiting to lock <0x1> (a X)\n\n" +
		"\"Craft \"odd\" Thread\" #2\n\tat shop.save(S:1)\n\t- locked <0x1> (a X)\n\nFound one Java-level deadlock:\n\"Server thread\":\n\tat game.tick(G:1)\n")
	cause := Blame(dump, dump.Threads[0], func(frames []string) Cause { return map[string]Cause{"shop.save(S:1)": {Culprit: "Shop"}}[frames[0]] })
	if len(dump.Threads) != 2 || cause.String() != "in the code of Shop, waiting for a lock that another thread holds" {
		t.Errorf("got %q from %+v", cause, dump.Threads)
	}
}

func TestMainCauseNeedsAThirdOfTheTime(t *testing.T) {
	var tally Tally
	tally.Add(Cause{Culprit: "Shop"}, 2)
	tally.Add(Cause{}, 5)
	tally.Add(Cause{Doing: "running hoppers"}, 3)
	none := tally.Main()
	tally.Add(Cause{Culprit: "Pipes", Doing: "running hoppers"}, 2)
	kind := tally.Main()
	tally.Add(Cause{Culprit: "Shop", Method: "A.b"}, 8)
	if none != (Share{}) || kind.String() != "running hoppers" || tally.Main().String() != "in the code of Shop (A.b)" {
		t.Errorf("got %v, %v and %v", none, kind, tally.Main())
	}
}
