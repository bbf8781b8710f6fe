package mcp

import (
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// admit checks Host and Origin, and answers a browser's preflight. It reports whether to go on.
func (s *Site) admit(w http.ResponseWriter, r *http.Request) bool {
	if host := (&url.URL{Host: r.Host}).Hostname(); !s.allowsHost(host) {
		http.Error(w, fmt.Sprintf("the host name %.100q is not allowed; add it to allowedHosts in config.yml", host), http.StatusForbidden)
		return false
	}
	origin := r.Header.Get("Origin")
	if origin == "" {
		return true
	}
	if !s.allowsOrigin(origin, r.Host) {
		http.Error(w, fmt.Sprintf("the origin %.100q is not allowed; add it to allowedOrigins in config.yml", origin), http.StatusForbidden)
		return false
	}
	header := w.Header()
	header.Set("Access-Control-Allow-Origin", origin)
	header.Set("Access-Control-Expose-Headers", "Mcp-Session-Id, WWW-Authenticate")
	header.Add("Vary", "Origin")
	if r.Method != http.MethodOptions {
		return true
	}
	header.Set("Access-Control-Allow-Methods", "GET, POST, DELETE")
	header.Set("Access-Control-Allow-Headers", r.Header.Get("Access-Control-Request-Headers"))
	w.WriteHeader(http.StatusNoContent)
	return false
}

// allowsHost passes every IP address, since DNS rebinding needs a name.
func (s *Site) allowsHost(host string) bool {
	host = strings.ToLower(strings.TrimSuffix(host, "."))
	if _, err := netip.ParseAddr(host); err == nil || IsLoopback(host) {
		return true
	}
	return slices.ContainsFunc(s.Hosts, func(allowed string) bool {
		domain, wild := strings.CutPrefix(strings.ToLower(allowed), "*")
		return host == domain || wild && strings.HasSuffix(host, domain)
	})
}

func (s *Site) allowsOrigin(origin, ownHost string) bool {
	page, err := url.Parse(origin)
	if err != nil || page.Host == "" {
		return false
	}
	return strings.EqualFold(page.Host, ownHost) || IsLoopback(page.Hostname()) ||
		slices.ContainsFunc(s.Origins, func(allowed string) bool { return strings.EqualFold(strings.TrimSuffix(allowed, "/"), origin) })
}

// IsLoopback reports whether a host name or address can only mean this machine.
func IsLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}
