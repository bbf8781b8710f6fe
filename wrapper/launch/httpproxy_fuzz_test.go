package launch

import (
	"net/netip"
	"slices"
	"strings"
	"testing"
)

// FuzzDirectHosts writes any NO_PROXY for Java. Loopback stays direct, and the patterns
// for an IPv4 network match an address exactly if the network holds it.
func FuzzDirectHosts(f *testing.F) {
	f.Add("172.16.0.0/12", uint8(172), uint8(31), uint8(0), uint8(1))
	f.Add("10.1.2.255/25", uint8(10), uint8(1), uint8(2), uint8(127))
	f.Add("example.org:80, .a.b,::1,[::2]:1,fd00::/8,*", uint8(0), uint8(0), uint8(0), uint8(0))
	f.Fuzz(func(t *testing.T, noProxy string, a, b, c, d uint8) {
		hosts := directHosts(noProxy)
		if !slices.Equal(hosts[:3], directHosts("")) {
			t.Fatalf("%q gave %q", noProxy, hosts)
		}
		network, err := netip.ParsePrefix(noProxy)
		if err != nil || !network.Addr().Is4() || network.Bits() == 0 {
			return
		}
		address := netip.AddrFrom4([4]byte{a, b, c, d})
		matches := slices.ContainsFunc(hosts[3:], func(pattern string) bool {
			start, isOpen := strings.CutSuffix(pattern, "*")
			return pattern == address.String() || isOpen && strings.HasPrefix(address.String(), start)
		})
		if matches != network.Contains(address) {
			t.Errorf("%v gave %q, which is wrong about %v", network, hosts, address)
		}
	})
}
