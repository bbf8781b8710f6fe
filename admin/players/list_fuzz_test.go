package players

import (
	"strings"
	"testing"
)

// FuzzListReply reads any reply to "list". One that counts names as many players as it claims, each by one word of the reply.
func FuzzListReply(f *testing.F) {
	f.Add("There are 2 of a max of 20 players online: Ann (069a79f4-44e9-4726-a5be-fca90e38aaf5), Bob")
	f.Add("There are 1 out of maximum 20 players online.\ndefault: [VIP] Ann")
	f.Add("There are 99999999999999999999 of a max 0 players online: , ")
	f.Fuzz(func(t *testing.T, reply string) {
		listed, ok := parseList(strings.Split(reply, "\n"))
		if ok && len(listed.players) != listed.count {
			t.Errorf("%q gave %+v", reply, listed)
		}
		for _, player := range listed.players {
			if player.Name == "" || strings.Contains(player.Name, " ") || !strings.Contains(reply, player.Name) {
				t.Errorf("%q names %q", reply, player.Name)
			}
		}
	})
}
