package script

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"time"
)

// The messages between parent and child are lines of JSON.
type (
	// toChild is the script at first, and after that the answer to a request.
	toChild struct {
		Code      string          `json:"code,omitempty"`
		Functions []Function      `json:"functions,omitempty"`
		Value     json.RawMessage `json:"value,omitempty"`
		Error     string          `json:"error,omitempty"`
	}
	fromChild struct {
		Kind kind `json:"kind"`
		// Text is a function's name or a line of the log.
		Text string `json:"text,omitempty"`
		// Value is a call's arguments or the script's result.
		Value  json.RawMessage `json:"value,omitempty"`
		Millis float64         `json:"millis,omitempty"`
		Error  Error           `json:"error,omitzero"`
	}
	kind string
)

// The kinds of request that the parent tells apart; any other is a call. The prelude spells them too.
const (
	kindLog   kind = "log"
	kindSleep kind = "sleep"
	// kindUncaught says that the exception which is about to end the script is that of the latest failed call.
	kindUncaught kind = "uncaught"
	kindDone     kind = "done"
	kindFailed   kind = "failed"
)

var errOverdue = errors.New("the script engine did not answer in time")

// child is the engine's process. Only the goroutine that started it uses it.
type child struct {
	process  *exec.Cmd
	kill     context.CancelFunc
	answers  io.Writer
	requests *bufio.Scanner
}

func startChild(ctx context.Context) (*child, error) {
	program, err := ownProgram()
	if err != nil {
		return nil, err
	}
	ctx, kill := context.WithCancel(ctx)
	c := &child{process: exec.CommandContext(ctx, program, ChildArgument), kill: kill}
	c.process.Env = []string{}
	if err := c.start(); err != nil {
		kill()
		return nil, err
	}
	return c, nil
}

func (c *child) start() (err error) {
	if c.answers, err = c.process.StdinPipe(); err != nil {
		return err
	}
	output, err := c.process.StdoutPipe()
	if err != nil {
		return err
	}
	c.requests = bufio.NewScanner(output)
	c.requests.Buffer(nil, MaxValueBytes)
	return c.process.Start()
}

// exchange sends a message and reads the next request. It kills a child that takes longer than patience.
func (c *child) exchange(answer toChild, patience time.Duration) (request fromChild, err error) {
	line, err := json.Marshal(answer)
	if err != nil {
		return request, err
	}
	deadline := time.AfterFunc(patience, c.kill)
	_, err = c.answers.Write(append(line, '\n'))
	heard := err == nil && c.requests.Scan()
	switch {
	case !deadline.Stop():
		return request, errOverdue
	case errors.Is(c.requests.Err(), bufio.ErrTooLong):
		return request, fmt.Errorf("the script returned, logged or passed a value of over %d MiB", MaxValueBytes>>20)
	case !heard:
		return request, fmt.Errorf("the script's engine died, most likely out of memory (the limit is %d MiB)", MaxMemoryBytes>>20)
	}
	return request, json.Unmarshal(c.requests.Bytes(), &request)
}

func (c *child) close() {
	c.kill()
	_ = c.process.Wait() // It was killed, so its status says nothing.
}
