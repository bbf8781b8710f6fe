package logline

import "strings"

// proxyEvent reads what Velocity, BungeeCord and their forks say of themselves.
func proxyEvent(m string) Event {
	switch m[0] {
	case 'B':
		if rest, ok := strings.CutPrefix(m, "Booting up Velocity"); ok {
			_, rest, _ = strings.Cut(rest, " ") // A fork's name goes on.
			build, _, _ := strings.Cut(rest, " ")
			return Event{Kind: Proxy, Name: "Velocity", Text: strings.TrimSuffix(build, "...")}
		}
	case 'E':
		if rest, ok := strings.CutPrefix(m, "Enabled "); ok {
			name, build, ok := strings.Cut(rest, " version ")
			if ok && (name == "BungeeCord" || name == "Waterfall" || IsPlayerName(name) && strings.Contains(build, "-Bootstrap:")) {
				return Event{Kind: Proxy, Name: name, Text: build}
			}
		}
	case 'L':
		if address, ok := strings.CutPrefix(m, "Listening on "); ok && strings.Contains(address, "/") {
			return Event{Kind: ProxyListening, Text: address[strings.IndexByte(address, '/')+1:]}
		}
	case 'S', 'C':
		if m == "Shutting down the proxy..." || m == "Closing pending connections" {
			return Event{Kind: ProxyStopping}
		}
	case '[':
		if rest, ok := strings.CutPrefix(m, "[connected player] "); ok {
			return velocityPlayerEvent(rest)
		}
	}
	return Event{}
}

// velocityPlayerEvent reads "Name (/address) has connected" and its opposite.
func velocityPlayerEvent(m string) Event {
	name, rest, _ := strings.Cut(m, " (")
	address, rest, _ := strings.Cut(rest, ") has ")
	if !IsPlayerName(name) || !isLoggedAddress(address) {
		return Event{}
	}
	if reason, ok := strings.CutPrefix(rest, "disconnected"); ok {
		return Event{Kind: LostConnection, Name: name, Text: strings.TrimPrefix(reason, ": ")}
	}
	if rest == "connected" {
		return Event{Kind: Login, Name: name, Text: strings.TrimPrefix(address, "/")}
	}
	return Event{}
}
