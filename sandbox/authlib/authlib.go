// Package authlib asks a session server about a login, as the library of that
// name does in a real server. It reaches loopback addresses only, so it never
// calls Mojang: where a real server would, the service counts as unavailable.
package authlib

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/google/uuid"
)

// The first protocols that need the profiles host too, and that use discovery instead.
const (
	firstProfilesProtocol  = 773
	firstDiscoveryProtocol = 777
)

// ErrUnverified means that the session server does not know the login.
var ErrUnverified = errors.New("the session server refused the login")

var errNotLoopback = errors.New("the sandbox reaches session servers on loopback only")

// Profile is a verified player.
type Profile struct {
	ID   uuid.UUID `json:"id"`
	Name string    `json:"name"`
}

// Service is the session server that the JVM's options name. It is immutable.
type Service struct {
	// Notice is what a real server logs about its choice of service.
	Notice string

	discovery, verify, publicKeys string
}

// FromJavaOptions reads the -Dminecraft.api.* properties in the value of JDK_JAVA_OPTIONS.
func FromJavaOptions(options string, protocol int) Service {
	values := map[string]string{}
	unquoted := strings.NewReplacer(`"`, "", "'", "").Replace(options)
	for _, match := range regexp.MustCompile(`-Dminecraft\.api\.([a-z.]+)=(\S*)`).FindAllStringSubmatch(unquoted, -1) {
		values[match[1]] = match[2]
	}
	session, services := values["session.host"], values["services.host"]
	const production = "Environment: Environment[name=PROD] (the sandbox does not call Mojang, so nobody can be verified)"
	switch {
	case strings.EqualFold(values["env"], "prod") || len(values) == 0:
		return Service{Notice: production}
	case protocol >= firstDiscoveryProtocol && values["discovery.host"] != "":
		return Service{Notice: "Environment: Environment[discoveryHost=" + values["discovery.host"] + ", name=properties]", discovery: values["discovery.host"]}
	case protocol >= firstDiscoveryProtocol:
		return Service{Notice: production}
	case session == "" || services == "" || protocol >= firstProfilesProtocol && values["profiles.host"] == "":
		return Service{Notice: "Ignoring hosts properties. All need to be set"}
	}
	return Service{
		Notice:     fmt.Sprintf("Environment: Environment[sessionHost=%s, servicesHost=%s, name=properties]", session, services),
		verify:     session + "/session/minecraft/hasJoined",
		publicKeys: services + "/publickeys",
	}
}

// HasJoined returns the profile of the player who announced serverID. Any error
// but ErrUnverified means that the service is unavailable.
func (s Service) HasJoined(ctx context.Context, name, serverID string) (Profile, error) {
	s, err := s.discovered(ctx)
	if err != nil {
		return Profile{}, err
	}
	var profile Profile
	if err := get(ctx, s.verify+"?"+url.Values{"username": {name}, "serverId": {serverID}}.Encode(), &profile); err != nil {
		return Profile{}, err
	}
	if profile.ID == uuid.Nil {
		return Profile{}, ErrUnverified
	}
	profile.Name = name
	return profile, nil
}

// HasPublicKeys reports whether chat signatures could be checked. Without the
// keys a real server stops enforcing secure chat. Mojang's own keys are assumed to be available.
func (s Service) HasPublicKeys(ctx context.Context) bool {
	s, err := s.discovered(ctx)
	if err == nil {
		err = get(ctx, s.publicKeys, &struct{}{})
	}
	return err == nil || errors.Is(err, errNotLoopback)
}

func (s Service) discovered(ctx context.Context) (Service, error) {
	if s.discovery == "" {
		return s, nil
	}
	var document struct {
		Discovery map[string]struct {
			Endpoints map[string]struct{ URI string }
		}
	}
	err := get(ctx, s.discovery, &document)
	s.verify = document.Discovery["session"].Endpoints["verify"].URI
	s.publicKeys = document.Discovery["authentication"].Endpoints["getPublicKeys"].URI
	return s, err
}

// get decodes a JSON reply. A 204 leaves it untouched, and a 4xx is ErrUnverified.
func get[T any](ctx context.Context, address string, reply *T) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	if host := request.URL.Hostname(); host != "localhost" && !net.ParseIP(host).IsLoopback() {
		return errNotLoopback
	}
	client := http.Client{
		Timeout:       10 * time.Second,
		Transport:     &http.Transport{DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return errNotLoopback },
	}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	switch {
	case response.StatusCode == http.StatusOK:
		return json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(reply)
	case response.StatusCode == http.StatusNoContent:
		return nil
	case response.StatusCode/100 == 4:
		return ErrUnverified
	}
	return fmt.Errorf("session server: %s", response.Status)
}
