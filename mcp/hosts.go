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
	if !s.admitHost(w, r) {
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

func (s *Site) admitHost(w http.ResponseWriter, r *http.Request) bool {
	host := (&url.URL{Host: r.Host}).Hostname()
	allowed := s.allowsHost(host)
	if !allowed {
		http.Error(w, fmt.Sprintf("the host name %.100q is not allowed; add it to allowedHosts in config.yml", host), http.StatusForbidden)
	}
	return allowed
}

// servePage reports whether the request was for the owner's page. No other origin is let in to that, whatever Origins says.
func (s *Site) servePage(w http.ResponseWriter, r *http.Request) bool {
	path, prefix := r.URL.Path, strings.TrimSuffix(PagePath, "/")
	switch {
	case s.Page == nil || !strings.HasPrefix(path+"/", PagePath) || strings.TrimSuffix(path, "/") == s.Path:
		return false
	case !s.admitHost(w, r):
	case path == prefix:
		http.Redirect(w, r, PagePath, http.StatusSeeOther)
	default:
		http.StripPrefix(prefix, s.Page).ServeHTTP(w, r)
	}
	return true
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
