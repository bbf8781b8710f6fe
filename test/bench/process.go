package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/mcsteward/mcsteward/internal/safe"
)

// process is a program that a trial started, and that ends with it at the latest.
type process struct {
	t   *trial
	cmd *exec.Cmd
	in  io.Writer
	// out is standard output, which someone must read.
	out  io.Reader
	stop func()
}

func (t *trial) start(dir, program string, args ...string) *process {
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	return t.startCommand(cmd)
}

func (t *trial) startCommand(cmd *exec.Cmd) *process {
	in, err := cmd.StdinPipe()
	t.check(err)
	out, err := cmd.StdoutPipe()
	t.check(err)
	t.check(cmd.Start())
	return t.adopt(cmd, in, out)
}

func (t *trial) adopt(cmd *exec.Cmd, in io.Writer, out io.Reader) *process {
	p := &process{t: t, cmd: cmd, in: in, out: out, stop: sync.OnceFunc(func() {
		// Only its end matters, not how that went.
		_ = cmd.Process.Signal(syscall.SIGTERM)
		defer time.AfterFunc(20*time.Second, func() { _ = cmd.Process.Kill() }).Stop()
		_ = cmd.Wait()
	})}
	t.cleanup(p.stop)
	// After a failure this frees whoever is blocked on its streams. Otherwise the clean-ups stop clients before their servers.
	context.AfterFunc(t.ctx, func() {
		if !errors.Is(context.Cause(t.ctx), errFinished) {
			p.stop()
		}
	})
	return p
}

func (p *process) typeLine(format string, values ...any) {
	_, err := fmt.Fprintf(p.in, format+"\n", values...)
	p.t.check(err)
}

// console is a process whose output is read line by line.
type console struct {
	*process
	// lines drops what comes while it is full, so that the process never waits.
	lines chan string
}

func (p *process) console() console {
	c := console{p, make(chan string, 4096)}
	safe.Go("a console", func() {
		defer close(c.lines)
		for scanner := bufio.NewScanner(p.out); scanner.Scan(); {
			select {
			case c.lines <- scanner.Text():
			default:
			}
		}
	})
	return c
}

// await skips to the next line that holds part, and returns what follows part.
func (c console) await(part string) string {
	for last := ""; ; {
		select {
		case line, open := <-c.lines:
			c.t.require(open, "%q ended with %q, and without printing %q", c.cmd.Args, last, part)
			if _, rest, found := strings.Cut(line, part); found {
				return rest
			}
			last = line
		case <-c.t.ctx.Done():
			c.t.check(c.t.ctx.Err())
		}
	}
}

// procField returns a value from a file of "name: value" lines.
func procField(path, name string) (string, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	for line := range strings.Lines(string(text)) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == name {
			return strings.TrimSpace(value), nil
		}
	}
	return "", fmt.Errorf("%s has no %s", path, name)
}

func (p *process) memory(field string) quantity {
	text, err := procField(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid), field)
	p.t.check(err)
	var kibibytes int64
	_, err = fmt.Sscan(text, &kibibytes)
	p.t.check(err)
	return mebibytes(kibibytes << 10)
}

// peakResident counts the pages of the program's own file too.
func (p *process) peakResident() quantity { return p.memory("VmHWM") }

func (p *process) cpuTime() time.Duration { return p.t.cpuTimeOf(p.cmd.Process.Pid) }

func (t *trial) cpuTimeOf(pid int) time.Duration {
	used, err := cpuTimeOf(pid)
	t.check(err)
	return used
}

// cpuOver returns the share of a core that the process uses over the next window.
func (p *process) cpuOver(window time.Duration) quantity {
	before := p.cpuTime()
	took := timed(func() { p.t.sleep(window) })
	return quantity{100 * float64(p.cpuTime()-before) / float64(took), "% of a core"}
}

// settle waits, for up to ten seconds, until the process has finished what it was busy with.
func (p *process) settle() {
	for range 50 {
		if p.cpuOver(200*time.Millisecond).value < 15 {
			return
		}
	}
}
