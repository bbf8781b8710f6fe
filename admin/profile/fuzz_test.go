package profile

import (
	"math"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/admin/jvm"
)

// FuzzBlame tallies the threads of any dump. Only code that is in it is blamed, and the shares add up to the whole.
func FuzzBlame(f *testing.F) {
	f.Add("\"Server thread\" #1\n\tat net.minecraft.A.b(A.java:1)\n\t- waiting to lock <0x1>\n\n\"Worker\" #2\n\tat shop.Cart.save(Cart.java:2)\n\t- locked <0x1>\n")
	f.Add("\"Server thread\" #1\n\tat jdk.internal.misc.Unsafe.park(Native Method)\n\tat net.minecraft.server.MinecraftServer.runServer(x)\n")
	f.Fuzz(func(t *testing.T, text string) {
		dump := jvm.ParseDump(text)
		var tally Tally
		for _, thread := range dump.Threads {
			cause := Blame(dump, thread, func(frames []string) (cause Cause) {
				if len(frames) > 0 && !isGame(frames[0]) {
					cause.Culprit = frames[0]
				}
				return cause
			})
			if !strings.Contains(text, cause.Culprit) {
				t.Errorf("%q is blamed", cause.Culprit)
			}
			if len(thread.Frames) == 0 && (IsIdle(thread.Frames) || IsSaving(thread.Frames)) {
				t.Error("a thread without frames is taken to be idle or saving")
			}
			cause.Doing = Phase(thread.Frames)
			tally.Add(cause, 1)
		}
		sum := 0.0
		for _, share := range tally.Culprits() {
			sum += share.Part
		}
		if len(dump.Threads) > 0 && math.Abs(sum-1) > 1e-9 {
			t.Errorf("the shares add up to %v", sum)
		}
	})
}
