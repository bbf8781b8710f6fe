package mask

import (
	"net/netip"
	"strings"
)

// nextAddress finds an IPv4 or IPv6 address. The port stays: it tells one
// connection from another and identifies nobody.
func nextAddress(text string, from int) (start, end int, ok bool) {
	for i := from; i < len(text); i++ {
		if c := text[i]; c == '.' && isDigit(byteAt(text, i-1)) {
			start, end, ok = ipv4Around(text, from, i)
		} else if c == ':' {
			start, end, ok = ipv6Around(text, from, i)
		} else {
			continue
		}
		if ok {
			return hostStart(text, from, start), end, true
		}
		i = max(i, end-1)
	}
	return 0, 0, false
}

// ipv4Around examines the run of digits and dots whose first dot is at dot.
func ipv4Around(text string, from, dot int) (start, end int, ok bool) {
	start, end = dot, dot
	for start > from && isDigit(text[start-1]) && !endsInColour(text[:start]) {
		start--
	}
	dots := 0
	for ; isDigit(byteAt(text, end)) || byteAt(text, end) == '.' && isDigit(byteAt(text, end+1)); end++ {
		if text[end] == '.' {
			dots++
		}
	}
	if dots != 3 || isVersion(text[:start], text[end:]) {
		return start, end, false
	}
	address, err := netip.ParseAddr(text[start:end])
	return start, end, err == nil && !address.IsUnspecified() && !strings.HasSuffix(text[:start], " server on ")
}

// isVersion tells by its surroundings that a four-part number is no address.
// Where they leave doubt, it is masked.
func isVersion(before, after string) bool {
	last, first := byteAt(before, len(before)-1), byteAt(after, 0)
	if first == ':' && isDigit(byteAt(after, 1)) {
		return false
	}
	joinedBefore := strings.IndexByte("-+_", last) >= 0 && isWordByte(byteAt(before, len(before)-2))
	joinedAfter := strings.IndexByte("-+", first) >= 0 && isLetter(byteAt(after, 1))
	inPath := last == '/' && first == '/' && !strings.HasSuffix(before, "//")
	inRange := last == '[' && strings.HasPrefix(after, ",)")
	if last == 'v' || joinedBefore || joinedAfter || inPath || inRange || strings.HasPrefix(after, ".jar") {
		return true
	}
	before = strings.TrimRight(before, " :='\"")
	return strings.HasSuffix(before, "version") || strings.HasSuffix(before, "Version")
}

// ipv6Around examines the run of hex digits and colons whose first colon is at colon.
func ipv6Around(text string, from, colon int) (start, end int, ok bool) {
	start, end = colon, colon
	for start > from && isHex(text[start-1]) && !endsInColour(text[:start]) {
		start--
	}
	if isWordByte(byteAt(text, start-1)) && !endsInColour(text[:start]) {
		start = colon + 1 // The first colon ends a label, as in "ip:2001:db8::1".
	}
	for isHex(byteAt(text, end)) || byteAt(text, end) == ':' {
		end++
	}
	if byteAt(text, end) == '.' && isDigit(byteAt(text, end+1)) {
		return start, colon, false // It ends in an IPv4 address, which is masked as one.
	}
	run := text[start:end]
	const colonsInFullForm = 7
	if !strings.Contains(run, "::") && strings.Count(run, ":") < colonsInFullForm ||
		isWordByte(byteAt(text, end)) || !strings.ContainsAny(run, "123456789") {
		return start, end, false
	}
	if _, err := netip.ParseAddr(run); err == nil {
		return start, end, true
	}
	// Older Java writes the port without brackets, and a sentence may go on after a colon.
	run = run[:strings.LastIndexByte(run, ':')]
	if _, err := netip.ParseAddr(run); err == nil {
		return start, start + len(run), true
	}
	return start, end, false
}

// hostStart takes in the name that Java puts before an address as "host/1.2.3.4",
// since a provider's host names spell out the address.
func hostStart(text string, from, start int) int {
	if start <= from || text[start-1] != '/' {
		return start
	}
	host := start - 1
	for host > from && (isWordByte(text[host-1]) || text[host-1] == '.' || text[host-1] == '-') {
		host--
	}
	if !strings.Contains(text[host:start], ".") {
		return start
	}
	return host
}
