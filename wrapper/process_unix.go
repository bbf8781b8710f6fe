//go:build unix

package wrapper

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/wrapper/console"
)

// process is the command that we started, and all that it starts in turn. It
// leads a session on a pty of its own, so the kernel hangs it up if we die,
// and a JVM saves on that. Its run's goroutine owns it.
type process struct {
	input  io.Writer
	output *os.File
	exited chan struct{} // closed when the command itself has ended

	command *exec.Cmd
	// tag is an entry in the environment, by which descendants are known after they leave the session.
	tag        string
	terminated map[int]bool
}

func startProcess(command *exec.Cmd) (*process, error) {
	master, slave, err := openTerminal()
	if err != nil {
		return nil, fmt.Errorf("opening a pseudo-terminal: %w", err)
	}
	defer slave.Close()
	// Under nohup the server would inherit the ignoring of hang-ups, and outlive us.
	if signal.Ignored(syscall.SIGHUP) {
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
	p := &process{
		input: master, output: master, exited: make(chan struct{}),
		command: command, tag: "MCSTEWARD_RUN=" + rand.Text(), terminated: map[int]bool{},
	}
	command.Env = append(command.Environ(), p.tag)
	command.Stdin, command.Stdout, command.Stderr = slave, slave, slave
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if err := command.Start(); err != nil {
		return nil, errors.Join(err, master.Close())
	}
	safe.Go("the server's process", func() {
		defer close(p.exited)
		_ = command.Wait() // exitStatus reads the outcome.
	})
	return p, nil
}

// openTerminal returns a pty that neither echoes, edits nor cuts its input, and
// is too wide for a line editor to wrap. Closing master interrupts its readers.
func openTerminal() (master, slave *os.File, err error) {
	blocking, slave, err := pty.Open()
	if err != nil {
		return nil, nil, err
	}
	defer blocking.Close()
	_, rawErr := term.MakeRaw(int(slave.Fd()))
	sizeErr := pty.Setsize(slave, &pty.Winsize{Rows: 50, Cols: console.MaxCommandBytes + 100})
	fd, err := unix.FcntlInt(blocking.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, nil, errors.Join(err, slave.Close())
	}
	if err := errors.Join(rawErr, sizeErr, unix.SetNonblock(fd, true)); err != nil {
		return nil, nil, errors.Join(err, unix.Close(fd), slave.Close())
	}
	return os.NewFile(uintptr(fd), "pty"), slave, nil
}

func (p *process) pid() int { return p.command.Process.Pid }

func (p *process) anyLeft() bool { return len(p.members()) > 0 }

// terminate sends SIGTERM to each process that has not had one.
func (p *process) terminate() {
	for _, target := range p.members() {
		if !p.terminated[target] {
			p.terminated[target] = true
			_ = syscall.Kill(target, syscall.SIGTERM) // It may have just ended.
			_ = syscall.Kill(target, syscall.SIGCONT) // A suspended process could not save.
		}
	}
}

func (p *process) kill() {
	for _, target := range p.members() {
		_ = syscall.Kill(target, syscall.SIGKILL) // It may have just ended.
	}
}

// killCommand kills the process that we started, and none that it has started.
func (p *process) killCommand() { _ = p.command.Process.Kill() } // It may have just ended.

func (p *process) close() { p.output.Close() }

func (p *process) exitStatus() (code int, signal string) {
	state := p.command.ProcessState
	if state == nil {
		return -1, ""
	}
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		signal = unix.SignalName(status.Signal())
	}
	return state.ExitCode(), signal
}
