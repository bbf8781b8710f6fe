package main

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

const ownerToken = "the-token-of-the-benchmark"

// settings lift the limits that would end a measurement early, and no safety check.
const settings = `port: 0
access:
  owner:
    token: ` + ownerToken + `
    preset: owner
    callsPerMinute: 6000000
backups:
  every: 0
bots:
  max: 500
`

// steward is `mcsteward run`.
type steward struct {
	console
	dir, origin string
	web         *http.Client
}

// startSteward runs a server under mcsteward in dir, and waits until it is ready.
func (t *trial) startSteward(dir string, server ...string) *steward {
	return t.connect(t.startRun(dir, server...), dir)
}

// connect waits until the server of a `mcsteward run` in dir is ready.
func (t *trial) connect(run *process, dir string) *steward {
	s := &steward{console: run.console(), dir: dir}
	address := strings.Fields(s.await("MCP endpoint: "))[0]
	s.origin = strings.TrimSuffix(address, "/mcp")
	ca, err := os.ReadFile(filepath.Join(dir, ".mcsteward", "ca.pem"))
	t.check(err)
	trusted := x509.NewCertPool()
	trusted.AppendCertsFromPEM(ca)
	s.web = &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: trusted}, MaxIdleConnsPerHost: mostBots}}
	t.cleanup(s.web.CloseIdleConnections)
	s.awaitReady()
	return s
}

func (t *trial) startRun(dir string, server ...string) *process {
	t.writeFile(filepath.Join(dir, ".mcsteward", "config.yml"), settings)
	return t.start(dir, t.binary, append([]string{"run", "--"}, server...)...)
}

// startSandboxSteward runs the sandbox under mcsteward, with more lines of server.properties.
func (t *trial) startSandboxSteward(properties ...string) *steward {
	dir, _ := t.sandboxFolder(properties...)
	return t.startSteward(dir, t.sandboxCommand()...)
}

func (s *steward) awaitReady() {
	s.t.until("the server to be ready", func() bool { return s.get("/readyz") == "ok\n" })
}

func (s *steward) send(method, path string, header http.Header, body []byte) (*http.Response, error) {
	request, err := http.NewRequestWithContext(s.t.ctx, method, s.origin+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = header.Clone()
	request.Header.Set("Authorization", "Bearer "+ownerToken)
	return s.web.Do(request)
}

func (s *steward) get(path string) string {
	reply, err := s.send(http.MethodGet, path, http.Header{}, nil)
	s.t.check(err)
	defer reply.Body.Close()
	text, err := io.ReadAll(reply.Body)
	s.t.check(err)
	return string(text)
}

// metrics returns the figures of /metrics, by their names without the prefix.
func (s *steward) metrics() map[string]float64 {
	figures := map[string]float64{}
	for line := range strings.Lines(s.get("/metrics")) {
		name, text, _ := strings.Cut(strings.TrimSpace(line), " ")
		if value, err := strconv.ParseFloat(text, 64); err == nil {
			figures[strings.TrimPrefix(name, "mcsteward_")] = value
		}
	}
	return figures
}
