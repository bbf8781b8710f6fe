package botkit_test

import (
	"context"
	"fmt"
	"net"
	"time"

	"github.com/mcsteward/mcsteward/botkit"
	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/join"
	"github.com/mcsteward/mcsteward/sandbox"
)

func Example() {
	address, stop := practiceServer() // Any offline-mode server will do.
	defer stop()

	fleet := botkit.NewFleet(botkit.Config{Join: join.Options{Address: address}})
	defer fleet.Close()
	ctx, me := context.Background(), botkit.Caller{Name: "example"}
	bot, err := fleet.Spawn(ctx, me, "Digger")
	if err != nil {
		fmt.Println(err)
		return
	}

	// An action is straight-line code. Each call returns once the server has confirmed it.
	report, err := bot.Do(ctx, me, func(a *action.Actor) error {
		dug, err := action.Harvest(a, a.Body.Pos.Pos().Offset(0, -1, 0), action.DigOptions{})
		fmt.Println(dug)
		return err
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(report.Change)
	// Output:
	// Dug grass_block at (0, -61, 0).
	// map[dirt:1]
}

// practiceServer runs a flat world on loopback, in real time.
func practiceServer() (address string, stop func()) {
	server, err := sandbox.New(sandbox.Config{Properties: map[string]string{"level-type": "minecraft:flat"}})
	if err != nil {
		panic(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		panic(err)
	}
	go server.Serve(listener)
	done := make(chan struct{})
	go func() {
		for ticks := time.Tick(client.TickLength); ; server.Step() {
			select {
			case <-ticks:
			case <-done:
				return
			}
		}
	}()
	return listener.Addr().String(), func() {
		close(done)
		_ = listener.Close()
		server.Close()
	}
}
