package vouch

import (
	"cmp"
	"errors"
	"net/url"
	"regexp"
	"strings"
)

// The system properties that the game's authlib reads: the first three up to
// 26.2, and the last from 26.3.
const (
	sessionProperty   = "minecraft.api.session.host"
	servicesProperty  = "minecraft.api.services.host"
	profilesProperty  = "minecraft.api.profiles.host"
	discoveryProperty = "minecraft.api.discovery.host"
)

// Upstream is where everyone but our bots is checked.
type Upstream struct {
	session, services, profiles string
	// discovery is empty where a document has to be made from the hosts.
	discovery string
}

// ChooseUpstream returns sessionServer if there is one. Otherwise it keeps to
// what the JVM would have used: the hosts named in its options, or Mojang's.
func ChooseUpstream(sessionServer, javaOptions string) (Upstream, error) {
	if sessionServer = strings.TrimSpace(sessionServer); sessionServer != "" {
		base := strings.TrimSuffix(strings.TrimRight(sessionServer, "/"), hasJoinedPath)
		if address, err := url.Parse(base); err != nil || address.Host == "" || strings.ContainsAny(base, "?#@ ") ||
			address.Scheme != "https" && address.Scheme != "http" {
			return Upstream{}, errors.New("must be an address such as https://session.example.org")
		}
		return Upstream{session: base, services: base, profiles: base}, nil
	}
	upstream := Upstream{
		session:   "https://sessionserver.mojang.com",
		services:  "https://api.minecraftservices.com",
		profiles:  "https://api.mojang.com",
		discovery: "https://discovery.minecraftservices.com/minecraft/client",
	}
	named := hostsIn(javaOptions)
	if session, services := named[sessionProperty], named[servicesProperty]; session != "" && services != "" {
		upstream = Upstream{session: session, services: services, profiles: cmp.Or(named[profilesProperty], services)}
	}
	upstream.discovery = cmp.Or(named[discoveryProperty], upstream.discovery)
	return upstream, nil
}

func hostsIn(javaOptions string) map[string]string {
	hosts := map[string]string{}
	unquoted := strings.NewReplacer(`"`, "", "'", "").Replace(javaOptions)
	for _, match := range regexp.MustCompile(`-D(minecraft\.api\.\w+\.host)=(\S+)`).FindAllStringSubmatch(unquoted, -1) {
		hosts[match[1]] = strings.TrimRight(match[2], "/")
	}
	return hosts
}
