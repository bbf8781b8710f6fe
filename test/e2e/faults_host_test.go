//go:build long && linux

package e2e

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/mcsteward/mcsteward/test/testkit"
)

var serverKills = flag.Int("server-kills", 3, "kills and restarts of the server with bots at work")

// childNamed returns the id of the child process whose command line holds word.
func (p *process) childNamed(word string) (pid int) {
	p.t.Helper()
	paths, _ := filepath.Glob("/proc/[0-9]*/status")
	for _, path := range paths {
		status, _ := os.ReadFile(path) // The process may have ended.
		if !strings.Contains(string(status), fmt.Sprintf("\nPPid:\t%d\n", p.cmd.Process.Pid)) {
			continue
		}
		if line, _ := os.ReadFile(filepath.Join(filepath.Dir(path), "cmdline")); strings.Contains(string(line), word) {
			return int(figureOf(p.t, string(status), "Pid:"))
		}
	}
	p.t.Fatalf("no child runs %s", word)
	return 0
}

func TestFaultServerKillsWithBotsAtWork(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, serverFolder(t, profile("master", `preset: owner, tools: {server_command: {commandWhitelist: ["*"]}}`), flatWorld+"\ngamemode=creative"))
	master, random := s.as("master"), rand.New(rand.NewPCG(1, 1))
	jobs := map[string]step{
		"Walker": {"move_in_direction", args{"bot": "Walker", "direction": "forward", "duration": 40_000}},
		"Jumper": {"run_code", args{"bot": "Jumper", "code": `for (;;) { jump(); find_blocks("dirt") }`}},
		"Mason":  {"run_code", args{"bot": "Mason", "code": `for (;;) { dig_block(-3, -61, 0); place_block(-3, -61, 0, "stone") }`}},
	}
	for name := range jobs {
		master.call("spawn_bot", args{"name": name})
	}
	var before vitals
	var cutOff atomic.Int32
	for round := range *serverKills {
		master.call("server_command", args{"command": fmt.Sprintf("setblock %d -40 9 gold_block", round)}, "Changed")
		master.call("server_command", args{"command": "setblock -3 -61 0 stone"})
		master.call("server_command", args{"command": "give Mason stone"}, "Gave")
		master.call("server_command", args{"command": "save-all flush"})
		var working sync.WaitGroup
		for name, job := range jobs {
			working.Go(func() {
				// A script that the kill catches between two actions waits for the server, and is stopped below.
				switch text, err := master.try(job.tool, job.arguments); {
				case err != nil && strings.Contains(text, "connect"):
					cutOff.Add(1)
				case !strings.Contains(text, "stopped"):
					t.Errorf("round %d: the job of %s ended with %q (%v)", round, name, text, err)
				}
			})
			master.awaitText("script_status", args{"bot": name}, "running")
		}
		time.Sleep(time.Duration(random.IntN(300)) * time.Millisecond) // The moment of the kill is random.
		if round%3 == 0 {
			master.call("server_control", args{"action": "kill"})
		} else {
			testkit.Check(t, syscall.Kill(s.childNamed("sandbox"), syscall.SIGKILL))
		}
		// Starting it by hand spares the back-off, which TestCrashesAreRestartedWithBackOff covers.
		testkit.Eventually(t, "the next start", func() bool {
			_, _ = master.try("server_control", args{"action": "start"}) // It may not yet know of the kill.
			return strings.Count(s.output.String(), "Done (") > round+1
		})
		for name := range jobs {
			master.call("get_position", args{"bot": name})
			master.call("stop", args{"bot": name})
		}
		working.Wait()
		if round == 0 {
			before = s.vitals()
		}
	}
	for round := range *serverKills {
		master.call("server_command", args{"command": fmt.Sprintf("execute if block %d -40 9 gold_block", round)}, "Test passed")
	}
	if t.Logf("%d jobs were cut off", cutOff.Load()); cutOff.Load() == 0 {
		t.Error("no kill met a bot at work")
	}
	master.call("players_list", nil, "Walker", "Jumper", "Mason")
	s.awaitRecovery(before)
}

// onDeadTerminal starts cmd on a terminal that is read only until a line holds last, whose rest it returns.
func onDeadTerminal(t *testing.T, cmd *exec.Cmd, last string) (p *process, rest string) {
	screen, tty, err := pty.Open()
	testkit.Check(t, err)
	t.Cleanup(func() { _, _ = tty.Close(), screen.Close() })
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.Env = tty, tty, tty, append(cmd.Env, "TERM=xterm")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	p = spawn(t, cmd)
	p.stdin = screen
	found := make(chan string, 1)
	go func() {
		for lines := bufio.NewScanner(screen); lines.Scan(); {
			if _, rest, ok := strings.Cut(lines.Text(), last); ok {
				found <- rest
				return
			}
		}
	}()
	return p, testkit.Receive(t, last, found)
}

func TestFaultTerminalsThatStopReading(t *testing.T) {
	t.Parallel()
	dir := puppetFolder(t, "", "")
	local, url := onDeadTerminal(t, puppetCommand(t, dir), "MCP endpoint: ")
	s := &steward{process: local, dir: dir, url: strings.Fields(url)[0]}
	s.awaitReady()
	joined, _ := onDeadTerminal(t, command(t, dir, "console"), "Done")
	defer func() { _ = joined.cmd.Process.Kill() }()

	master := s.as("master")
	master.flood("a line of a flood, which fills both terminals and then tries to fill the memory", 1_000_000)
	if now := s.vitals(); now.heapMiB > 32 {
		t.Errorf("80 MB of unread output left %v", now)
	}
	local.press("mcp status\rsay typed blind\r")
	testkit.Contains(t, s.cli("reload"), "Reloaded")
	master.call("server_control", args{"action": "restart"}, "running")
	if code := s.stop(); code != 0 {
		t.Errorf("exit code %d", code)
	}
	wantWords(t, dir, "saves", "stop stop")
}

// nobody is the account that stands in for root, whom no file mode binds.
const nobody = 65534

// unprivileged hands cmd's folder to an account that file modes bind, and makes cmd run as that.
func unprivileged(t *testing.T, cmd *exec.Cmd) *exec.Cmd {
	if os.Getuid() != 0 {
		return cmd
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	testkit.Check(t, errors.Join(os.Chmod(buildDir, 0o755), os.Chmod(filepath.Dir(cmd.Dir), 0o755)))
	testkit.Check(t, filepath.WalkDir(cmd.Dir, func(path string, _ fs.DirEntry, err error) error {
		return errors.Join(err, os.Lchown(path, nobody, nobody))
	}))
	return cmd
}

func setWritable(t *testing.T, dir string, writable bool) {
	mode := map[bool]string{true: "u+w", false: "a-w"}[writable]
	testkit.Check(t, exec.Command("find", dir, "!", "-type", "s", "-exec", "chmod", mode, "{}", "+").Run())
}

func TestFaultReadOnlyFolder(t *testing.T) {
	t.Parallel()
	dir := serverFolder(t, "backups: {reserveMiB: 0}\n", flatWorld)
	testkit.WriteFiles(t, dir, map[string]string{"notes.txt": "precious"})
	t.Cleanup(func() { setWritable(t, dir, true) })

	fresh := t.TempDir()
	setWritable(t, fresh, false)
	if ended := finish(t, unprivileged(t, command(t, fresh, "demo"))); ended.code != 78 || !strings.Contains(ended.stderr, "permission denied") {
		t.Errorf("a start in a read-only folder ended with %+v", ended)
	}

	s := startCommand(t, unprivileged(t, command(t, dir, "run", "--", binary(t), "sandbox")))
	s.awaitReady()
	owner := s.as("owner")
	owner.call("get_position", nil)
	backup := args{"name": backupNamePattern.FindString(owner.call("backup_create", nil))}
	owner.call("server_command", args{"command": "setblock 1 -50 1 gold_block"}, "Changed")

	setWritable(t, dir, false)
	for _, refused := range []step{
		{"fs_write", args{"path": "notes.txt", "content": "lost"}}, {"fs_write", args{"path": "new.txt", "content": "lost"}},
		{"fs_edit", args{"path": "notes.txt", "old": "precious", "new": "lost"}}, {"backup_create", nil},
	} {
		owner.fails(refused.tool, refused.arguments)
	}
	testkit.Contains(t, finish(t, command(t, dir, "token", "new")).stderr, "permission denied")
	owner.call("fs_read", args{"path": "notes.txt"}, "precious")
	owner.call("jump", nil)
	owner.call("server_command", args{"command": "execute if block 1 -50 1 gold_block"}, "Test passed")

	setWritable(t, dir, true)
	owner.call("fs_write", args{"path": "new.txt", "content": "kept"})
	owner.call("backup_create", nil)
	testkit.Contains(t, testkit.ReadFile(t, dir, ".mcsteward/config.yml"), tokenOf("owner"))
	if output := s.output.String(); strings.Count(output, "Done (") != 1 || strings.LastIndex(output, "saving is now disabled") > strings.LastIndex(output, "saving is now enabled") {
		t.Error("the server was restarted, or is left not saving")
	}

	owner.call("server_control", args{"action": "stop"})
	setWritable(t, dir, false)
	owner.fails("backup_restore", backup, "permission denied")
	setWritable(t, dir, true)
	owner.call("server_control", args{"action": "start"}, "running")
	owner.call("server_command", args{"command": "execute if block 1 -50 1 gold_block"}, "Test passed")
}
