package certs

import (
	"net"
	"net/netip"
	"os"
	"regexp"
	"slices"
	"strings"
)

// OwnName is the server name that mcsteward's own clients ask for. It gets a leaf
// of the local CA with that name alone, which every copy of the CA permits, however old.
const OwnName = "mcsteward.localhost"

var loopbackNames = []string{"localhost", OwnName, "127.0.0.1", "::1"}

// ValidName reports whether a certificate can carry name: a DNS name or an IP address.
func ValidName(name string) bool {
	if address, err := netip.ParseAddr(name); err == nil {
		return address.Zone() == ""
	}
	const label = `[A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?`
	valid, _ := regexp.MatchString(`^`+label+`(\.`+label+`)*$`, name) // The pattern is valid.
	return valid && len(name) <= 253
}

// splitNames sorts names into the two kinds that a certificate holds, without repeats.
func splitNames(names []string) (domains []string, addresses []net.IP) {
	for _, name := range names {
		if address := net.ParseIP(name); address == nil {
			domains = append(domains, strings.ToLower(name))
		} else if !slices.ContainsFunc(addresses, address.Equal) {
			addresses = append(addresses, address)
		}
	}
	slices.Sort(domains)
	return slices.Compact(domains), addresses
}

// MachineNames returns this machine's host name and its IPv4 addresses beyond loopback.
// IPv6 addresses are left to the owner, since most of them change daily.
func MachineNames() []string {
	var names []string
	addresses, _ := net.InterfaceAddrs() // Without them the configured names still work.
	for _, address := range addresses {
		if network, ok := address.(*net.IPNet); ok && network.IP.To4() != nil && network.IP.IsGlobalUnicast() {
			names = append(names, network.IP.String())
		}
	}
	// A constraint also permits every name below it, so a bare name such as "dev" would cover a whole TLD.
	if host, err := os.Hostname(); err == nil && ValidName(host) {
		if !strings.Contains(host, ".") {
			host += ".local"
		}
		names = append(names, strings.ToLower(host))
	}
	return names
}
