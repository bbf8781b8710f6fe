package mask

import (
	"fmt"
	"math/rand/v2"
	"net/netip"
	"strings"
	"testing"
)

func TestMask(t *testing.T) {
	for text, want := range map[string]string{
		"Ann[/192.0.2.1:5000] logged in":                                                        "Ann[/<address>:5000] logged in",
		"Ann[/[2001:db8:0:0:0:0:0:1]:5000] logged in":                                           "Ann[/[<address>]:5000] logged in",
		"Ann[/2001:db8:0:0:0:0:0:1:5000] logged in":                                             "Ann[/<address>:5000] logged in",
		"Ann[/[::ffff:192.0.2.1]:5000]":                                                         "Ann[/[::ffff:<address>]:5000]",
		"Ann (dsl-192-0-2-1.example.net/192.0.2.1:5000) lost":                                   "Ann (<address>:5000) lost",
		"Banned IP 192.0.2.1: spam, and 192.0.2.2.":                                             "Banned IP <address>: spam, and <address>.",
		"ip:2001:db8::7 §6192.0.2.1 \x1b[33m192.0.2.1":                                          "ip:<address> §6<address> \x1b[33m<address>",
		"seen from 192.0.2.1,192.0.2.2 ...192.0.2.3":                                            "seen from <address>,<address> ...<address>",
		"Ann issued server command: /login hunter 2\r\nnext":                                    "Ann issued server command: /login <hidden>\r\nnext",
		"Ann issued server command: /AuthMe:Register  a a":                                      "Ann issued server command: /AuthMe:Register  <hidden>",
		"Ann issued server command: /l pw\nAnn: /cp old new":                                    "Ann issued server command: /l <hidden>\nAnn: /cp <hidden>",
		"Ann issued server command: /authme changepassword Bob pw":                              "Ann issued server command: /authme <hidden>",
		"Ann issued server command: /email setpassword pw":                                      "Ann issued server command: /email setpassword <hidden>",
		"[12:00:00 INFO]: login pw<--[HERE]\nauthme register Bob pw<--[HERE]\ntpp Ann<--[HERE]": "[12:00:00 INFO]: login <hidden><--[HERE]\nauthme <hidden><--[HERE]\ntpp Ann<--[HERE]",

		"<Ann> ./login pw": "<Ann> ./login <hidden>",
		"Unhandled exception executing 'login pw' in plugin": "Unhandled exception executing 'login <hidden>",
	} {
		if got := (Rules{}).Text(text); got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
		if got := (Rules{ShowAddresses: true, ShowPasswords: true}).Text(text); got != text {
			t.Errorf("masked although allowed: %q", got)
		}
	}
}

func TestMaskLeavesWhatOnlyLooksAlike(t *testing.T) {
	for _, text := range []string{
		"[12:34:56] [Server thread/INFO]: Starting Minecraft server on 192.0.2.1:25565",
		"RCON running on 0.0.0.0:25575", "Enabling Vault v1.7.3.1", "jei-1.20.1-forge-15.2.0.27.jar", "version 15.2.0.27 or later",
		"[15.2.0.27,)", "libraries/x/1.2.3.4/x.jar", "1.2.3.4.5 and 300.1.1.1", "at Foo::bar and a::b", "fingerprint 12:34:56:78:9a:bc:de:f0:12:34",
		"Ann issued server command: /list uuids", "Ann issued server command: /login", "/var/log is full", "at (-94.42, 68.0, -3.61)",
	} {
		if got := (Rules{}).Text(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
		if count := testing.AllocsPerRun(1, func() { Rules{}.Text(text) }); count > 2 {
			t.Errorf("%q takes %v allocations", text, count)
		}
	}
}

func TestNoAddressSurvives(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 5000 {
		var raw [16]byte
		for i := range raw {
			raw[i] = byte(1+random.IntN(255)) * byte(min(1, 4-i%5, i+1))
		}
		address := netip.AddrFrom16(raw)
		if random.IntN(2) == 0 {
			address = netip.AddrFrom4([4]byte(raw[:4]))
		}
		forms := []string{"Ann[/%s] logged in", "from %s.", "(%s)", "IP: %s, port", "%s was banned", "ip=%s\n"}
		written := []string{address.String(), address.StringExpanded(), netip.AddrPortFrom(address, 40000).String()}[random.IntN(3)]
		text := fmt.Sprintf(forms[random.IntN(len(forms))], written)
		if got := (Rules{}).Text(text); strings.Count(got, Address) != 1 || strings.ContainsAny(strings.ReplaceAll(got, "40000", ""), "123456789") {
			t.Fatalf("%q became %q", text, got)
		}
	}
}

func FuzzMask(f *testing.F) {
	f.Add("Ann[/192.0.2.1:5] /login x\n[::1]:80 a.b/1.2.3.4")
	f.Fuzz(func(t *testing.T, text string) {
		masked := Rules{}.Text(text + " Ann[/192.0.2.77:5] issued server command: /login s3cr3t")
		if strings.HasSuffix(masked, "s3cr3t") || strings.Count(masked, "192.0.2.77") > strings.Count(text, "192.0.2.77") {
			t.Fatalf("got %q", masked)
		}
		if strings.Count(masked, "\n") != strings.Count(text, "\n") {
			t.Fatalf("lines were lost in %q", masked)
		}
	})
}
