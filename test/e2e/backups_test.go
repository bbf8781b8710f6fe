//go:build unix

package e2e

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	mcnet "github.com/Tnze/go-mc/net"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcsteward/mcsteward/test/testkit"
)

var backupNamePattern = regexp.MustCompile(`\S+Z-(?:manual|replaced)\b`)

func backupsOfKind(t testing.TB, dir, kind string) []string {
	names, err := filepath.Glob(filepath.Join(dir, ".mcsteward", "backups", "snapshots", "*"+kind+"_*.json"))
	testkit.Check(t, err)
	return names
}

func TestBackupAndRestore(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, serverFolder(t, "backups: {keepManual: 2, reserveMiB: 0}\n", "level-type=minecraft:flat"))
	admin := s.as("admin")
	run := func(command, reply string) { t.Helper(); admin.call("server_command", args{"command": command}, reply) }
	restore := func(name string) string {
		admin.call("server_control", args{"action": "stop"})
		summary := admin.call("backup_restore", args{"name": name}, "set aside")
		admin.call("server_control", args{"action": "start"})
		s.awaitReady()
		return summary
	}
	admin.call("backup_list", nil, "no backups yet")
	admin.call("server_status", nil, "Backups: there is no good backup; one is due in")
	admin.call("server_diagnose", nil, "Backups: there is no good backup")
	admin.call("backup_create", nil)
	admin.call("backup_create", nil)
	run("setblock 1 70 1 gold_block", "Changed the block")
	name := backupNamePattern.FindString(admin.call("backup_create", nil, "Made and verified", "Left out: logs"))
	testkit.Contains(t, s.cli("status"), "the latest backup was made")
	run("save-on", "already turned on")
	run("setblock 1 70 1 dirt", "Changed the block")
	admin.call("backup_list", nil, name)
	admin.call("backup_restore", args{"name": name, "dryRun": true}, "Dry run", "stop it before a restore")
	admin.fails("backup_restore", args{"name": name}, "stop it before a restore")

	_, wayBack, _ := strings.Cut(restore(name), "To go back")
	run("execute if block 1 70 1 gold_block", "Test passed")
	restore(backupNamePattern.FindString(wayBack))
	run("execute if block 1 70 1 dirt", "Test passed")
}

func TestBackupOnAFullDiskLeavesSavingOn(t *testing.T) {
	t.Parallel()
	dir := serverFolder(t, "backups: {reserveMiB: 0}\n", "level-type=minecraft:flat")
	s := startWithFileLimit(t, dir, "run", "--", binary(t), "sandbox")
	s.awaitReady()
	program, err := os.ReadFile(binary(t))
	testkit.Check(t, err)
	testkit.WriteFiles(t, dir, map[string]string{"world/bulk": string(program[:4<<20]), "notes.txt": "old"})

	admin := s.as("admin")
	admin.fails("backup_create", nil, "no backup was made", "file too large")
	admin.call("server_command", args{"command": "save-on"}, "already turned on")
	admin.call("backup_list", nil, "no backups yet", "The last backup failed")
	admin.fails("fs_write", args{"path": "notes.txt", "content": strings.Repeat("new\n", 300_000)}, "file too large")
	left, _ := filepath.Glob(filepath.Join(dir, ".mcsteward", "backups", "packs", "*"))
	if notes := testkit.ReadFile(t, dir, "notes.txt"); notes != "old" || len(left) > 0 {
		t.Errorf("notes.txt holds %.20q; left behind: %v", notes, left)
	}
}

// A stallingRCON is a server that never finishes a save, so that a backup can be caught with saving off.
type stallingRCON struct {
	address string
	// heard receives the saving commands; release lets one save finish.
	heard   chan string
	release chan struct{}
}

func listenStallingRCON(t *testing.T) *stallingRCON {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Check(t, err)
	t.Cleanup(func() { listener.Close() })
	r := &stallingRCON{address: listener.Addr().String(), heard: make(chan string, 100), release: make(chan struct{}, 100)}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go r.serve(t.Context(), &mcnet.RCONConn{Conn: conn})
		}
	}()
	return r
}

func (r *stallingRCON) serve(ctx context.Context, conn *mcnet.RCONConn) {
	defer conn.Close()
	replies := map[string]string{
		"save-off": "Automatic saving is now disabled", "save-on": "Automatic saving is now enabled",
		"save-all flush": "Saving the game (this may take a moment!)Saved the game",
	}
	for err := conn.AcceptLogin("secret"); err == nil; {
		var command string
		if command, err = conn.AcceptCmd(); replies[command] != "" {
			r.heard <- command
		}
		if command == "save-all flush" {
			select {
			case <-r.release:
			case <-ctx.Done():
			}
		}
		if err == nil {
			err = conn.RespCmd(replies[command])
		}
	}
}

func (r *stallingRCON) expect(t *testing.T, commands ...string) {
	t.Helper()
	for _, want := range commands {
		if got := testkit.Receive(t, want, r.heard); got != want {
			t.Fatalf("the server heard %s, want %s", got, want)
		}
	}
}

func TestBackupNeverLeavesAnAttachedServerNotSaving(t *testing.T) {
	t.Parallel()
	server := listenStallingRCON(t)
	dir := serverFolder(t, "backups: {reserveMiB: 0}\n", "enable-rcon=true\nrcon.password=secret")
	testkit.WriteFiles(t, dir, map[string]string{"world/level.dat": "level", "logs/latest.log": ""})
	s := start(t, dir, "attach", "--rcon", server.address)
	s.awaitReady()
	progress := make(chan string, 1000)
	admin := connect(t, s.transport(tokenOf("admin")), &sdk.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, note *sdk.ProgressNotificationClientRequest) { progress <- note.Params.Message },
	})
	begin := func(ctx context.Context) {
		params := &sdk.CallToolParams{Name: "backup_create"}
		params.SetProgressToken("backup")
		go func() { _, _ = admin.CallTool(ctx, params) }() // The call is cut short.
		server.expect(t, "save-off", "save-all flush")
	}

	server.release <- struct{}{}
	admin.call("backup_create", nil, "Made and verified")
	server.expect(t, "save-off", "save-all flush", "save-on")

	ctx, cancel := context.WithCancel(t.Context())
	begin(ctx)
	for testkit.Receive(t, "progress", progress) != "saving the world" {
	}
	cancel()
	admin.awaitText("backup_list", nil, "under way: turning saving on")
	server.release <- struct{}{}
	server.expect(t, "save-on")
	admin.awaitText("backup_list", nil, "cancel")

	begin(t.Context())
	testkit.Check(t, s.cmd.Process.Kill())
	server.expect(t, "save-on")
	if made := backupsOfKind(t, dir, "manual"); len(made) != 1 {
		t.Errorf("backups: %v", made)
	}
}

func TestBackupScheduleAndReserve(t *testing.T) {
	t.Parallel()
	const section = "backups: {every: 1s, keep: 1, keepManual: 1, reserveMiB: %d}\n"
	s := startSandbox(t, serverFolder(t, fmt.Sprintf(section, 0), "level-type=minecraft:flat"))
	admin := s.as("admin")
	admin.awaitText("backup_list", nil, "Z-scheduled")
	for range 2 {
		admin.awaitText("backup_create", nil, "Made and verified")
	}
	testkit.WriteFiles(t, s.dir, map[string]string{".mcsteward/config.yml": settings(fmt.Sprintf(section, 1<<30))})
	s.cli("reload")
	admin.awaitText("backup_create", nil, "above the reserve")
	admin.call("server_status", nil, "The last backup failed", "above the reserve")
	admin.call("server_diagnose", nil, "Health: degraded (backups)", "above the reserve")
	if scheduled, manual := backupsOfKind(t, s.dir, "scheduled"), backupsOfKind(t, s.dir, "manual"); len(scheduled) == 0 || len(scheduled) > 2 || len(manual) != 2 {
		t.Errorf("kept %v and %v", scheduled, manual)
	}
}

func TestADiskThatFillsDuringARestoreChangesNothing(t *testing.T) {
	t.Parallel()
	dir := serverFolder(t, "backups: {reserveMiB: 0}\n", "")
	testkit.WriteFiles(t, dir, map[string]string{"world/level.dat": "old", "world/region/r.mca": strings.Repeat("x", 4<<20)})
	// The backup is far below the limit, and the region in it above.
	s := startWithFileLimit(t, dir, "run", "--", "echo", "[12:00:00] [main/INFO]: You need to agree to the EULA in order to run the server. Go to eula.txt for more info.")
	s.await(`server is down`)
	admin := s.as("admin")
	name := backupNamePattern.FindString(admin.call("backup_create", nil))
	testkit.WriteFiles(t, dir, map[string]string{"world/level.dat": "new"})

	admin.fails("backup_restore", args{"name": name}, "nothing was changed", "file too large")
	left, _ := filepath.Glob(filepath.Join(dir, ".mcsteward?res*"))
	if level := testkit.ReadFile(t, dir, "world", "level.dat"); level != "new" || len(left) > 0 {
		t.Errorf("level.dat holds %q; left behind: %v", level, left)
	}
}

// startWithFileLimit is start with a limit on the size of files, which fails a write as a full disk does.
func startWithFileLimit(t *testing.T, dir string, args ...string) *steward {
	limited := exec.Command("sh", append([]string{"-c", `ulimit -f 1000 && exec "$@"`, "sh"}, command(t, dir, args...).Args...)...)
	limited.Dir = dir
	return startCommand(t, limited)
}
