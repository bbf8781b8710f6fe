package join_test

import (
	"context"
	"net"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/join"
	"github.com/mcsteward/mcsteward/sandbox"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestSelfCheckPassesOnAStrictServer(t *testing.T) {
	future := join.FutureRelease(t)
	synctest.Test(t, func(t *testing.T) {
		server, err := sandbox.New(sandbox.Config{Release: future, Properties: map[string]string{"view-distance": "2"}})
		testkit.Check(t, err)
		defer server.Close()
		joined := make(chan error, 1)
		go func() {
			_, err := join.Dial(t.Context(), join.Options{
				Name: "Steward", TryUnknownRelease: true,
				Dial: func(context.Context, string) (net.Conn, error) { return server.Dial(), nil },
				Data: func(context.Context, int) (*gamedata.Release, error) { return future, nil },
			})
			joined <- err
		}()
		for ; len(joined) == 0; time.Sleep(50 * time.Millisecond) {
			server.Step()
		}
		if err := <-joined; err != nil || len(server.Faults()) > 0 {
			t.Errorf("got %v, and the faults %v", err, server.Faults())
		}
	})
}
