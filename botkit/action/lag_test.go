package action_test

import (
	"bytes"
	"context"
	"math/rand/v2"
	"net"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/botkit"
	"github.com/mcsteward/mcsteward/botkit/join"
	"github.com/mcsteward/mcsteward/sandbox/pipe"
	"github.com/mcsteward/mcsteward/test/bottest"
)

// farAway puts between bot and server a network that takes from delay to twice that, each way.
func farAway(delay time.Duration) botkit.Hooks {
	return botkit.Hooks{Prepare: func(_ context.Context, _ string, options *join.Options) error {
		dial := options.Dial
		options.Dial = func(ctx context.Context, address string) (net.Conn, error) {
			server, err := dial(ctx, address)
			near, far := pipe.New()
			go relayLate(server, far, delay)
			go relayLate(far, server, delay)
			return near, err
		}
		return nil
	}}
}

func relayLate(from, to net.Conn, delay time.Duration) {
	type parcel struct {
		data []byte
		due  time.Time
	}
	parcels, random := make(chan parcel, 1<<14), rand.New(rand.NewPCG(1, 2))
	defer close(parcels)
	go func() {
		defer to.Close()
		for p := range parcels {
			time.Sleep(time.Until(p.due))
			_, _ = to.Write(p.data) // The other direction meets the same end.
		}
	}()
	buffer := make([]byte, 1<<16)
	for n, err := from.Read(buffer); err == nil; n, err = from.Read(buffer) {
		parcels <- parcel{bytes.Clone(buffer[:n]), time.Now().Add(delay + time.Duration(random.Int64N(int64(delay))))}
	}
}

func TestActionsHoldUpUnderLag(t *testing.T) {
	for name, lag := range map[string]struct {
		hooks    botkit.Hooks
		slowness int
	}{"far network": {farAway(120 * time.Millisecond), 1}, "slow server": {botkit.Hooks{}, 5}} {
		t.Run(name, func(t *testing.T) {
			bottest.Run(t, bottest.Config{Flat: true, Hooks: lag.hooks}, func(t *testing.T, r *bottest.Rig) {
				defer time.Sleep(time.Second) // What is on its way arrives.
				defer r.Fleet.Close()
				r.SlowServer(lag.slowness)
				doChores(r)
			})
		})
	}
}

func doChores(r *bottest.Rig) {
	r.Command("fill %v %v oak_planks hollow", r.At(4, -1, 5), r.At(10, 3, 11))
	r.Command("setblock %v oak_door[facing=east]", r.At(4, 0, 8))
	r.Command("setblock %v oak_door[facing=east,half=upper]", r.At(4, 1, 8))
	r.Command("setblock %v furnace", r.At(9, 0, 10))
	r.Command("summon cow %v", r.At(-6, 0, 0))
	r.Command("sandbox food Steward 15")
	bottest.StockUp(r, "bread", "sand 4", "coal", "cobblestone 16", "iron_sword")
	r.Step(30)

	r.Call("use", `{"item":"bread"}`, "food is 20", "-1 bread")
	for x := range 4 {
		r.Call("dig_block", bottest.XYZ(r.At(5*x+3, -1, 0)), "+1 dirt")
		r.Call("place_block", bottest.XYZ(r.At(5*x+3, 0, -3), `"item":"dirt"`), "-1 dirt")
	}
	r.Call("move_to_position", bottest.XYZ(r.At(8, 0, 9)))
	r.Call("smelt_item", bottest.XYZ(r.At(9, 0, 10), `"inputItem":"sand","inputCount":4,"fuelItem":"coal"`), "+4 glass")
	r.Call("find_blocks", `{"blockType":"oak_door"}`, "open=false")
	r.Call("move_to_position", bottest.XYZ(r.At(-2, 0, 0)))
	r.Call("attack", `{"entity":"cow"}`, "Killed")
	r.Call("move_to_position", bottest.XYZ(r.At(0, 6, -9), `"bridge":true,"range":0`))
	r.Call("move_to_position", bottest.XYZ(r.At(5, 6, -9), `"bridge":true,"range":0`))
	r.Call("send_chat", say("done"), "Sent")
}
