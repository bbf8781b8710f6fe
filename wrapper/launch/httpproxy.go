package launch

import (
	"cmp"
	"net/netip"
	"net/url"
	"os"
	"strings"

	"golang.org/x/net/http/httpproxy"
)

// proxyOptions turn HTTPS_PROXY, HTTP_PROXY and NO_PROXY, which Java ignores,
// into its system properties. A user and password are left out: Java would not
// send them, and it prints its options.
func proxyOptions(config *httpproxy.Config) (options []string) {
	if strings.Contains(os.Getenv("JAVA_TOOL_OPTIONS"), ".proxyHost=") {
		return nil // Ours would outrank the owner's.
	}
	proxyFor := (&httpproxy.Config{HTTPProxy: config.HTTPProxy, HTTPSProxy: config.HTTPSProxy}).ProxyFunc()
	for _, scheme := range []string{"https", "http"} {
		proxy, err := proxyFor(&url.URL{Scheme: scheme, Host: "example.org"})
		// Java speaks only plain HTTP to a proxy. A path means that a "/" in the password has cut the address short.
		if err != nil || proxy == nil || proxy.Scheme != "http" || len(proxy.Path) > 1 || proxy.RawQuery != "" || proxy.Fragment != "" {
			continue
		}
		options = append(options, quoteOption("-D"+scheme+".proxyHost="+proxy.Hostname()), "-D"+scheme+".proxyPort="+cmp.Or(proxy.Port(), "80"))
	}
	if len(options) == 0 {
		return nil
	}
	return append(options, quoteOption("-Dhttp.nonProxyHosts="+strings.Join(directHosts(config.NoProxy), "|")))
}

// directHosts writes NO_PROXY as Java's patterns, after the loopback ones that these replace.
func directHosts(noProxy string) []string {
	hosts := []string{"localhost", "127.*", "[::1]"}
	for entry := range strings.FieldsFuncSeq(noProxy, func(r rune) bool { return r == ',' || r == ' ' }) {
		if network, err := netip.ParsePrefix(entry); err == nil {
			hosts = append(hosts, networkPatterns(network)...)
			continue
		}
		if address, err := netip.ParseAddr(entry); err == nil && address.Is6() {
			entry = "[" + entry + "]"
		} else if colon := strings.LastIndexByte(entry, ':'); colon > strings.LastIndexByte(entry, ']') {
			entry = entry[:colon] // Java knows no ports here.
		}
		_, notAddress := netip.ParseAddr(strings.Trim(entry, "[]"))
		switch {
		case notAddress == nil, strings.HasPrefix(entry, "*"):
			hosts = append(hosts, entry)
		case strings.HasPrefix(entry, "."):
			hosts = append(hosts, "*"+entry)
		default:
			hosts = append(hosts, entry, "*."+entry)
		}
	}
	return hosts
}

// networkPatterns covers an IPv4 network with patterns such as "172.16.*".
func networkPatterns(network netip.Prefix) (patterns []string) {
	if !network.Addr().Is4() || network.Bits() == 0 {
		return nil
	}
	octets, fixed := network.Masked().Addr().As4(), (network.Bits()+7)/8
	for range 1 << (fixed*8 - network.Bits()) {
		parts := strings.Split(netip.AddrFrom4(octets).String(), ".")[:fixed]
		if fixed < len(octets) {
			parts = append(parts, "*")
		}
		patterns = append(patterns, strings.Join(parts, "."))
		octets[fixed-1]++
	}
	return patterns
}
