package download

import (
	"fmt"
	"net"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"
)

// MirrorVariable names the environment variable that points downloads at a
// mirror. With it set to M, https://host/path is fetched from M/host/path.
const MirrorVariable = "MCSTEWARD_MIRROR"

// hosts says where a client may go.
type hosts struct {
	allowed []string
	// mirror is nil if there is none.
	mirror *url.URL
}

func configuredMirror() (*url.URL, error) {
	address := os.Getenv(MirrorVariable)
	if address == "" {
		return nil, nil
	}
	mirror, err := url.Parse(address)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", MirrorVariable, err)
	}
	// Code is never fetched over a connection that others could alter.
	loopback := mirror.Hostname() == "localhost" || net.ParseIP(mirror.Hostname()).IsLoopback()
	if mirror.Scheme != "https" && (mirror.Scheme != "http" || !loopback) {
		return nil, fmt.Errorf("%s: %s is not an https address", MirrorVariable, mirror.Redacted())
	}
	return mirror, nil
}

// locate returns where target is fetched from, or the reason for which it is not.
func (h hosts) locate(target *url.URL) (*url.URL, error) {
	if h.mirror != nil && target.Host == h.mirror.Host && target.Scheme == h.mirror.Scheme {
		// A mirror may redirect to its own files, but not to its copy of a host that is not allowed.
		below := strings.TrimPrefix(path.Clean(target.Path), strings.TrimSuffix(h.mirror.Path, "/")+"/")
		if host, _, isFolder := strings.Cut(below, "/"); isFolder && strings.Contains(host, ".") {
			return target, h.check(strings.ToLower(host))
		}
		return target, nil
	}
	if target.Scheme != "https" {
		return nil, fmt.Errorf("%.200q is not an https address", target.Redacted())
	}
	host := strings.TrimSuffix(strings.ToLower(target.Host), ":443")
	if err := h.check(host); err != nil {
		return nil, err
	}
	if h.mirror == nil {
		return target, nil
	}
	// At a mirror the host is part of the path, so ".." would lead to another one.
	if slices.Contains(strings.Split(target.Path, "/"), "..") {
		return nil, fmt.Errorf("%.200q has .. in its path", target.Redacted())
	}
	return url.Parse(strings.TrimSuffix(h.mirror.String(), "/") + "/" + host + target.RequestURI())
}

func (h hosts) check(host string) error {
	for _, pattern := range h.allowed {
		if domain, isWildcard := strings.CutPrefix(pattern, "*"); host == pattern || isWildcard && strings.HasSuffix(host, domain) {
			return nil
		}
	}
	return fmt.Errorf("%.100q is not one of the allowed hosts (%s)", host, strings.Join(h.allowed, ", "))
}
