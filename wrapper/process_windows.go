package wrapper

import (
	"errors"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"github.com/mcsteward/mcsteward/internal/safe"
)

// process is the command that we started, on pipes since there is no pty. Its
// run's goroutine owns it.
type process struct {
	input  io.WriteCloser
	output *os.File
	exited chan struct{} // closed when the command has ended

	command *exec.Cmd
}

func startProcess(command *exec.Cmd) (*process, error) {
	output, sink, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer sink.Close()
	command.Stdout, command.Stderr = sink, sink
	// In a group of its own, the server does not get the Ctrl-C that is meant for us.
	command.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
	input, err := command.StdinPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return nil, errors.Join(err, output.Close())
	}
	p := &process{input: input, output: output, exited: make(chan struct{}), command: command}
	safe.Go("the server's process", func() {
		defer close(p.exited)
		_ = command.Wait() // exitStatus reads the outcome.
	})
	return p, nil
}

func (p *process) pid() int      { return p.command.Process.Pid }
func (p *process) anyLeft() bool { return false }

// terminate ends the input, which releases a batch file's "pause". Windows has
// no signal that asks another process to save.
func (p *process) terminate() { p.input.Close() }

func (p *process) kill() {
	if exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(p.pid())).Run() == nil {
		return
	}
	if err := p.command.Process.Kill(); err != nil {
		slog.Warn("The server could not be killed: " + err.Error())
	}
}

// killCommand is kill, since what the command has started could not be found without it.
func (p *process) killCommand() { p.kill() }

func (p *process) close() { p.output.Close() }

func (p *process) exitStatus() (code int, signal string) {
	return p.command.ProcessState.ExitCode(), ""
}
