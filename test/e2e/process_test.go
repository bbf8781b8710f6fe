package e2e

import (
	"bytes"
	"context"
	"io"
	"os"
	"os/exec"
	"regexp"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/test/testkit"
)

// process is a program that a test started. It is stopped when the test ends,
// and its output is shown if the test failed.
type process struct {
	t      testing.TB
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	output lockedBuffer // standard output and error
	exited chan struct{}
}

type lockedBuffer struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (b *lockedBuffer) Write(data []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Write(data)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.String()
}

// spawn starts cmd. Whichever of its three streams are not yet set go to the process value.
func spawn(t testing.TB, cmd *exec.Cmd) *process {
	t.Helper()
	p := &process{t: t, cmd: cmd, exited: make(chan struct{})}
	if cmd.Stdin == nil {
		var err error
		p.stdin, err = cmd.StdinPipe()
		testkit.Check(t, err)
	}
	if cmd.Stdout == nil {
		cmd.Stdout = &p.output
	}
	if cmd.Stderr == nil {
		cmd.Stderr = &p.output
	}
	cmd.WaitDelay = time.Second
	testkit.Check(t, cmd.Start())
	go func() {
		_ = cmd.Wait() // wait reports the exit code.
		close(p.exited)
	}()
	t.Cleanup(func() {
		p.stop()
		if output := p.output.String(); t.Failed() {
			t.Logf("output of %q:\n%s", cmd.Args, output[max(0, len(output)-8000):])
		}
	})
	return p
}

// stop sends SIGTERM, and returns the exit code.
func (p *process) stop() int {
	p.t.Helper()
	if p.cmd.Process.Signal(syscall.SIGTERM) != nil {
		_ = p.cmd.Process.Kill() // It has ended, or this system has no signals.
	}
	return p.wait()
}

// wait returns the exit code; -1 after a signal.
func (p *process) wait() int {
	p.t.Helper()
	select {
	case <-p.exited:
	case <-time.After(testkit.Patience):
		_ = p.cmd.Process.Kill()
		<-p.exited
		p.t.Errorf("%q did not exit", p.cmd.Args)
	}
	return p.cmd.ProcessState.ExitCode()
}

// typeLine writes a line to standard input.
func (p *process) typeLine(line string) {
	p.t.Helper()
	_, err := io.WriteString(p.stdin, line+"\n")
	testkit.Check(p.t, err)
}

// await waits for pattern anywhere in the output, and returns the first match with its groups.
func (p *process) await(pattern string) (match []string) {
	p.t.Helper()
	wanted := regexp.MustCompile(pattern)
	testkit.Eventually(p.t, "output that matches "+pattern, func() bool {
		ended := p.ended()
		if match = wanted.FindStringSubmatch(p.output.String()); match == nil && ended {
			p.t.Fatalf("%q ended without printing %s", p.cmd.Args, pattern)
		}
		return match != nil
	})
	return match
}

func (p *process) ended() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// command prepares mcsteward to run in dir.
func command(t testing.TB, dir string, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.Command(binary(t), args...)
	// With a mirror that refuses, no test can reach a real download service.
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "MCSTEWARD_MIRROR=http://127.0.0.1:1")
	return cmd
}

// outcome is how a short command ended.
type outcome struct {
	stdout, stderr string
	code           int
}

// finish runs cmd to its end.
func finish(t testing.TB, cmd *exec.Cmd) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &stdout, &stderr, time.Second
	testkit.Check(t, cmd.Start())
	ctx, cancel := context.WithTimeout(t.Context(), 2*testkit.Patience)
	defer cancel()
	defer context.AfterFunc(ctx, func() { _ = cmd.Process.Kill() })()
	_ = cmd.Wait() // The code is in the outcome.
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// succeed runs cmd to its end and returns its standard output. It fails the test unless the exit code is 0.
func succeed(t testing.TB, cmd *exec.Cmd) string {
	t.Helper()
	ended := finish(t, cmd)
	if ended.code != 0 {
		t.Fatalf("%q exited with %d:\n%s%s", cmd.Args, ended.code, ended.stdout, ended.stderr)
	}
	return ended.stdout
}
