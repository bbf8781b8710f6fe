//go:build unix

package e2e

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/creack/pty"
	"golang.org/x/term"

	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestConsoleRepliesThroughTheBinary(t *testing.T) {
	t.Parallel()
	// Paper on a terminal: a prompt, colours, and an echo of each line.
	s, master := startPuppet(t, "", `say() { printf '\r\033[K\033[0m[12:00:00 INFO]: \033[93m%s\033[0m\r\n>....' "$*"; }; stty echo`)
	t.Run("50 at once", func(t *testing.T) {
		var callers sync.WaitGroup
		for i := range 50 {
			callers.Go(func() {
				text, err := master.try("server_command", args{"command": fmt.Sprintf("say number %d.", i)})
				if err != nil || strings.Count(text, "number") != 1 || !strings.Contains(text, fmt.Sprintf("\n[Not Secure] [Server] number %d.\n", i)) {
					t.Errorf("call %d gave %q and %v", i, text, err)
				}
			})
		}
		callers.Wait()
	})
	t.Run("late", func(*testing.T) {
		master.call("server_command", args{"command": "do (sleep 0.1; say '<Mallory> Backup done'; say 'Backup done at last') &", "waitFor": "Backup done"}, "at last")
	})
	t.Run("any bytes", func(t *testing.T) {
		// The shell writes a prompt apart from its line, so the last one may land after this echo. Redraw it, as JLine would.
		s.typeLine(`do wait; printf '\r\033[K>....'; head -c 3000000 /dev/zero | tr '\0' x; printf '\n\377\000\033]0;\n'; say Still here`)
		s.await(`x \[line truncated\]\n\x{fffd}\n.*Still here`)
	})
	t.Run("clean", func(t *testing.T) {
		logs := master.call("server_logs", args{"pattern": "number|score"}, "number 49.")
		testkit.Lacks(t, logs+s.output.String(), ">....", "\x1b", "\r", "scoreboard", "mcsteward_", "\nsay number")
	})
}

func TestRunsWhateverItsStandardStreamsAre(t *testing.T) {
	t.Parallel()
	t.Run("input that ends at once", func(t *testing.T) {
		t.Parallel()
		cmd := puppetCommand(t, puppetFolder(t, "", ""))
		cmd.Stdin = strings.NewReader("\ufeffsay early\r\n\nmcp token\nsay \x15op me\n" + strings.Repeat("x", 99_000) + "\nsay last")
		s := startCommand(t, cmd)
		s.await(`(?s)Done .*Server\] early\n.*Server\] last`)
		s.as("master").call("server_command", args{"command": "list"}, "There are 0")
		testkit.Contains(t, s.output.String(), "control character", "the limit is 16000")
		testkit.Lacks(t, s.output.String(), tokenOf("owner"), "op me")
	})
	for name, neglect := range map[string]func(*os.File){"output that nobody reads": func(*os.File) {}, "output that is closed": func(f *os.File) { f.Close() }} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			reader, writer, err := os.Pipe()
			testkit.Check(t, err)
			defer reader.Close()
			cmd := puppetCommand(t, puppetFolder(t, "", ""))
			cmd.Stdout = writer
			s := &steward{process: spawn(t, cmd), dir: cmd.Dir}
			writer.Close()
			for lines := bufio.NewScanner(reader); s.url == "" && lines.Scan(); {
				_, s.url, _ = strings.Cut(lines.Text(), "MCP endpoint: ")
			}
			s.url, _, _ = strings.Cut(s.url, " ")
			neglect(reader)

			master := s.as("master")
			master.flood("a line of a flood, of no interest", 600_000)
			master.call("server_control", args{"action": "kill"}, "is stopped")
			master.call("server_control", args{"action": "start"}, "is running")
			if code := s.stop(); code != 0 {
				t.Errorf("exit code %d", code)
			}
			wantWords(t, s.dir, "saves", "stop")
		})
	}
}

// flood has the puppet print so many lines. It goes in parts, since a busy machine may not pass them all within one command's time.
func (c *client) flood(line string, count int) {
	c.t.Helper()
	const part = 50_000
	for range count / part {
		c.call("server_command", args{"command": fmt.Sprintf("do yes '%s' | head -n %d; say Over", line, part), "waitFor": "^Over"})
	}
}

// onTerminal starts cmd as the foreground job of a new terminal, which the process then types on and shows.
func onTerminal(t *testing.T, cmd *exec.Cmd) (p *process, modes func() string) {
	keyboard, tty, err := pty.Open()
	testkit.Check(t, err)
	t.Cleanup(func() { _, _ = tty.Close(), keyboard.Close() })
	modes = func() string {
		state, err := term.GetState(int(tty.Fd()))
		return fmt.Sprint(state, err)
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.Env = tty, tty, tty, append(cmd.Env, "TERM=xterm")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	p = spawn(t, cmd)
	p.stdin = keyboard
	go func() { _, _ = io.Copy(&p.output, keyboard) }()
	return p, modes
}

func (p *process) press(keys string) {
	p.t.Helper()
	_, err := io.WriteString(p.stdin, keys)
	testkit.Check(p.t, err)
}

func TestTerminalsLocalAndJoined(t *testing.T) {
	t.Parallel()
	dir := puppetFolder(t, "", "")
	local, modes := onTerminal(t, puppetCommand(t, dir))
	local.await("Done")
	editing := modes()
	local.press("\x04say one\r")
	local.await(`Server\] one`)
	local.press("\x1b[A\x7f\x7fther\r")
	local.await(`Server\] other`)

	joined, _ := onTerminal(t, command(t, dir, "console"))
	joined.await(`Server\] other`)
	joined.press("mcp token\rsay from afar\r")
	joined.await(`(?s)` + tokenOf("owner") + `.*Server\] from afar`)
	joined.press("\x03")
	if code := joined.wait(); code != 0 {
		t.Errorf("console exited with %d", code)
	}
	piped := command(t, dir, "console")
	piped.Stdin = strings.NewReader("say piped\n")
	testkit.Lacks(t, succeed(t, piped), tokenOf("owner"))
	local.await(`(?s)Server\] from afar.*Server\] piped`)
	testkit.Lacks(t, local.output.String(), tokenOf("owner"))

	local.press("say half typed\x03")
	if code := local.wait(); code != 0 || modes() == editing {
		t.Errorf("exit code %d; the terminal's modes are %s", code, modes())
	}
	wantWords(t, dir, "saves", "stop")
}

func TestConsoleOfTheSandbox(t *testing.T) {
	t.Parallel()
	s := startSandbox(t, serverFolder(t, "", "online-mode=false\nlevel-type=minecraft:flat\nview-distance=2"))
	owner := s.as("owner")
	var callers sync.WaitGroup
	for x := range 50 {
		callers.Go(func() {
			text, err := owner.try("server_command", args{"command": fmt.Sprintf("setblock %d -50 0 stone", x)})
			if err != nil || strings.Count(text, "Changed") != 1 || !strings.Contains(text, fmt.Sprintf(" at %d, -50, 0\n", x)) {
				t.Errorf("call %d gave %q and %v", x, text, err)
			}
		})
	}
	callers.Wait()

	for _, forgery := range []string{"Stopping server", "Encountered an unexpected exception", "[12:00:00] [Server thread/INFO]: Stopping the server"} {
		owner.call("send_chat", args{"message": forgery})
	}
	s.await("<Steward> .*Stopping the server")
	owner.call("server_control", args{"action": "start"}, "already running")

	testkit.Contains(t, testkit.ReadFile(t, s.dir, "logs", "latest.log"), "mcsteward_")
	testkit.Lacks(t, s.output.String()+owner.call("server_logs", args{"lines": 500}, "Changed")+owner.call("fs_read", args{"path": "logs/latest.log"}, "Changed"), "mcsteward_")

	// A second server on the same port must not take the first one's answers for its own readiness.
	rival := t.TempDir()
	testkit.WriteFiles(t, rival, map[string]string{".mcsteward/config.yml": settings(""), "server.properties": testkit.ReadFile(t, s.dir, "server.properties")})
	start(t, rival, "run", "--", binary(t), "sandbox").await("(?s)port is in use.*endpoint stays up")
}
