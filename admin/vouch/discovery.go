package vouch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
)

const maxDocumentBytes = 1 << 20

// discover serves the document from which a 26.3 server learns each service's
// address. Only the check of logins is redirected to us.
func (e *Endpoint) discover(w http.ResponseWriter, r *http.Request) {
	document, err := e.upstreamDocument(r.Context())
	var verify string
	if err == nil {
		document, err = replace(document, []string{"discovery", "session", "endpoints", "verify", "uri"}, e.url+hasJoinedPath, &verify)
	}
	if err != nil {
		unavailable(w, r, fmt.Errorf("its discovery document: %w", err))
		return
	}
	e.mu.Lock()
	e.verify = verify
	e.mu.Unlock()
	writeJSON(w, document)
}

func (e *Endpoint) upstreamDocument(ctx context.Context) (json.RawMessage, error) {
	if e.upstream.discovery == "" {
		return json.Marshal(e.upstream.document())
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, e.upstream.discovery, nil)
	if err != nil {
		return nil, err
	}
	response, err := (&http.Client{Transport: e.transport}).Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, errors.New(response.Status)
	}
	return io.ReadAll(io.LimitReader(response.Body, maxDocumentBytes))
}

// replace swaps the string at path for value, stores the old one in old, and keeps all else.
func replace(document json.RawMessage, path []string, value string, old *string) (json.RawMessage, error) {
	if len(path) == 0 {
		if err := json.Unmarshal(document, old); err != nil {
			return nil, err
		}
		return json.Marshal(value)
	}
	var fields map[string]json.RawMessage
	err := json.Unmarshal(document, &fields)
	if err != nil || fields[path[0]] == nil {
		return nil, errors.Join(fmt.Errorf("%q is missing", path[0]), err)
	}
	if fields[path[0]], err = replace(fields[path[0]], path[1:], value, old); err != nil {
		return nil, err
	}
	return json.Marshal(fields)
}

type document struct {
	Environment string             `json:"environment"`
	Product     string             `json:"product"`
	Discovery   map[string]service `json:"discovery"`
}

type service struct {
	Endpoints map[string]location `json:"endpoints"`
}

type location struct {
	URI       string   `json:"uri,omitempty"`
	ValidURIs []string `json:"validUris,omitempty"`
}

// document describes a session server that keeps to Mojang's paths.
func (u Upstream) document() document {
	return document{Environment: "prod", Product: "minecraft", Discovery: map[string]service{
		"authentication": {map[string]location{"getPublicKeys": {URI: u.services + "/publickeys"}}},
		"session": {map[string]location{
			"verify":         {URI: u.session + hasJoinedPath},
			"join":           {URI: u.session + "/session/minecraft/join"},
			"getProfileById": {URI: u.session + "/session/minecraft/profile/{profileId}"},
		}},
		"profiles": {map[string]location{
			"getManyByName": {URI: u.profiles + "/minecraft/profile/lookup/bulk/byname"},
			"getByName":     {URI: u.profiles + "/minecraft/profile/lookup/name/{name}"},
			"getTexture":    {ValidURIs: []string{u.session + "/", "https://textures.minecraft.net/texture/{textureId}"}},
		}},
		"player":    {map[string]location{}},
		"telemetry": {map[string]location{}},
	}}
}
