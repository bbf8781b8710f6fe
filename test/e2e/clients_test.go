//go:build unix

package e2e

import (
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcsteward/mcsteward/test/testkit"
)

const initializeRequest = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`

func TestClientsOfOneEndpoint(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, serverFolder(t, "", "level-type=flat\nview-distance=2"))
	owner := s.as("owner")

	t.Run("piped requests are all answered", func(t *testing.T) {
		for _, words := range [][]string{{"stdio"}, {"bot", "--host", "127.0.0.1", "--port", "1"}} {
			cmd := command(t, s.dir, words...)
			cmd.Stdin = strings.NewReader("\ufeff" + initializeRequest + " \r\n\noops\n[]\n{}{}\n" + strings.Repeat("x", 9<<20) + "\n" +
				`{"jsonrpc":"2.0","method":"notifications/initialized"}` + "\n" + `{"jsonrpc":"2.0","id":"last","method":"tools/call","params":{"name":"list_bots"}}`)
			output := succeed(t, cmd)
			testkit.Contains(t, output, `"id":1,"result"`, "8 MiB", `"id":"last","result"`)
			if strings.Count(output, "-32700") != 3 || strings.Count(output, "\n") != 6 {
				t.Errorf("%s answered:\n%s", words[0], output)
			}
		}
	})
	t.Run("an interrupted call stops its job", func(t *testing.T) {
		call := spawn(t, command(t, s.dir, "call", "run_code", "code=log('going'); for (;;) sleep(50)"))
		owner.awaitText("script_status", nil, "going")
		testkit.Check(t, call.cmd.Process.Signal(os.Interrupt))
		call.await("cancelled")
		owner.awaitText("script_status", nil, "stopped")
	})
	t.Run("a bridge that is told to end stops its job", func(t *testing.T) {
		bridge := spawn(t, command(t, s.dir, "stdio"))
		bridge.typeLine(initializeRequest)
		bridge.typeLine(`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"run_code","arguments":{"code":"log('bridged'); for (;;) sleep(50)"}}}`)
		owner.awaitText("script_status", nil, "bridged")
		if code := bridge.stop(); code != 0 {
			t.Errorf("exit code %d", code)
		}
		owner.awaitText("script_status", nil, "stopped")
	})
	t.Run("help and hints", func(t *testing.T) {
		testkit.Contains(t, s.cli("call", "fs-read", "--help"), "path=", "string, required")
		testkit.Contains(t, s.cli("call", "--help"), "--profile")
		testkit.Contains(t, s.cli("token", "admin"), tokenOf("admin"))
		pathless := &steward{process: s.process, dir: s.dir, url: s.origin()}
		testkit.Contains(t, pathless.callWithToken(tokenOf("owner"), "fs_list").stderr, "served at /mcp")
	})
	t.Run("set-ups for a client that cannot read the folder", func(t *testing.T) {
		// The file alone says that the endpoint is open to the network; the instance stays on loopback.
		testkit.WriteFiles(t, s.dir, map[string]string{".mcsteward/config.yml": settings("bindAddress: 0.0.0.0\nssl: {extraNames: [127.0.0.1]}\n")})
		for _, flags := range [][]string{{"--remote"}, {"--url", s.url}, nil} {
			cmd := command(t, s.dir, append([]string{"connect", "cursor", "--name", "minecraft"}, flags...)...)
			cmd.Env = append(cmd.Env, "SUDO_USER=someone-else")
			var file struct {
				MCPServers map[string]struct {
					Command string
					Args    []string
					Env     map[string]string
				}
			}
			printed := succeed(t, cmd)
			testkit.Lacks(t, printed, s.dir)
			testkit.Check(t, json.Unmarshal([]byte(printed), &file))
			admin := file.MCPServers["minecraft-admin"]
			if sameMachine := flags == nil; sameMachine != filepath.IsAbs(admin.Command) {
				t.Errorf("with %q the client starts %s", flags, admin.Command)
			}
			bridge := command(t, t.TempDir(), admin.Args...)
			bridge.Env = append(bridge.Env, "MCSTEWARD_TOKEN="+admin.Env["MCSTEWARD_TOKEN"])
			connect(t, &sdk.CommandTransport{Command: bridge}, nil).call("fs_list", nil, "server.properties")
		}
	})
	t.Run("a mounted program's death is explained", func(t *testing.T) {
		s.reloadWith(settings(`mounts: {map: {command: [sh, -c, "echo no key was given >&2; exit 3"]}}` + "\n"))
		s.await("mount=map.*no key was given")
	})
	t.Run("unmounting ends the calls under way", func(t *testing.T) {
		s.reloadWith(settings(fmt.Sprintf("mounts: {self: {command: [%q, stdio, --profile, player], listPrefixed: true}}\n", binary(t))))
		owner.awaitTool("self_run_code", true)
		ended := make(chan error, 1)
		go func() {
			_, err := owner.try("self_run_code", args{"code": "log('mounted'); for (;;) sleep(50)"})
			ended <- err
		}()
		owner.awaitText("script_status", nil, "mounted")
		testkit.Contains(t, s.reloadWith(settings("")).stdout, "Reloaded")
		testkit.Fails(t, testkit.Receive(t, "the call's end", ended), "unmounted")
		owner.awaitText("script_status", nil, "stopped")
	})
}

func TestOwnersCertificateIsServedAndTheLocalCAStillWorks(t *testing.T) {
	t.Parallel()
	donor := httptest.NewTLSServer(nil)
	donor.Close()
	key, err := x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey)
	testkit.Check(t, err)
	dir := puppetFolder(t, "", "")
	testkit.WriteFiles(t, dir, map[string]string{
		".mcsteward/config.yml": settings("ssl: {certFile: .mcsteward/own.pem, keyFile: .mcsteward/own.key}\n"),
		".mcsteward/own.pem":    string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: donor.Certificate().Raw})),
		".mcsteward/own.key":    string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})),
	})
	s := startCommand(t, puppetCommand(t, dir))
	testkit.Contains(t, s.cli("call", "--ca", ".mcsteward/own.pem", "fs_list"), "prologue")
	testkit.Contains(t, s.callWithToken(tokenOf("owner"), "fs_list").stdout, "prologue")
}
