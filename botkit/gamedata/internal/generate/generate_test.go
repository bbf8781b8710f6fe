//go:build peers

package main

import (
	"bytes"
	"errors"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestEmbeddedTablesAreUpToDate(t *testing.T) {
	data := testkit.Peers(t, "node_modules", "minecraft-data", "minecraft-data", "data")
	for _, protocol := range gamedata.Protocols() {
		fresh, err := importRelease(data, protocol)
		testkit.Check(t, err)
		embedded, err := gamedata.ByProtocol(protocol)
		testkit.Check(t, err)
		var got, want bytes.Buffer
		testkit.Check(t, errors.Join(embedded.Facts().Encode(&got), fresh.Encode(&want)))
		if !bytes.Equal(got.Bytes(), want.Bytes()) {
			t.Errorf("protocol %d is stale; run go generate ./botkit/gamedata", protocol)
		}
	}
}
