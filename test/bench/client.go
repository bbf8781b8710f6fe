package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcsteward/mcsteward/internal/safe"
)

const mcpRevision = "2025-11-25"

// args are a request's parameters, of any JSON type.
type args map[string]any

// client speaks just enough MCP to call tools. It shares the cores with what it
// measures, so it does less than an SDK would. Any goroutine may use it.
type client struct {
	t      *trial
	lastID atomic.Int64
	// exchange sends a message and returns its response; a notification has the id 0, and none.
	exchange func(id int64, message []byte) (response, error)
}

type response struct {
	ID     int64
	Error  *struct{ Message string }
	Result struct {
		IsError bool
		Content []struct{ Text, Data string }
		Tools   []json.RawMessage
	}
}

func (c *client) request(method string, params args) response {
	id := c.lastID.Add(1)
	message, err := json.Marshal(args{"jsonrpc": "2.0", "id": id, "method": method, "params": params})
	c.t.check(err)
	answer, err := c.exchange(id, message)
	c.t.check(err)
	c.t.require(answer.Error == nil, "%s %v: %v", method, params, answer.Error)
	return answer
}

func (c *client) initialize() *client {
	c.request("initialize", args{"protocolVersion": mcpRevision, "capabilities": args{}, "clientInfo": args{"name": "bench", "version": "1"}})
	_, err := c.exchange(0, []byte(`{"jsonrpc":"2.0","method":"notifications/initialized"}`))
	c.t.check(err)
	return c
}

// try returns a tool's text, and whether it succeeded. It waits for a job that outlasts the call.
func (c *client) try(tool string, arguments args) (text string, ok bool) {
	if arguments == nil {
		arguments = args{}
	}
	result := c.request("tools/call", args{"name": tool, "arguments": arguments}).Result
	c.t.require(len(result.Content) > 0, "%s gave no content", tool)
	text = result.Content[0].Text
	if rest, isJob := strings.CutPrefix(text, "Job "); isJob {
		id, state, _ := strings.Cut(rest, " ")
		if state, _, _ = strings.Cut(state, "\n"); strings.Contains(state, "is running") {
			return c.try("script_status", args{"job": id, "wait": 45})
		}
		return text, !strings.Contains(state, "failed after") && !strings.Contains(state, "was stopped after")
	}
	return text, !result.IsError
}

// call returns the text of a tool that must succeed, and must say want.
func (c *client) call(tool string, arguments args, want string) string {
	text, ok := c.try(tool, arguments)
	c.t.require(ok && strings.Contains(text, want), "%s %.200s: want %q, got %.600q", tool, fmt.Sprint(arguments), want, text)
	return text
}

// overStdio connects to a server on the process's standard streams.
func (p *process) overStdio() *client {
	var waiting sync.Map // id to chan response
	ctx, end := context.WithCancelCause(p.t.ctx)
	safe.Go("reading responses", func() {
		for decoder := json.NewDecoder(p.out); ; {
			var answer response
			if err := decoder.Decode(&answer); err != nil {
				end(fmt.Errorf("reading from %q: %w", p.cmd.Args, err))
				return
			}
			if waiter, ok := waiting.LoadAndDelete(answer.ID); ok {
				waiter.(chan response) <- answer
			}
		}
	})
	c := &client{t: p.t, exchange: func(id int64, message []byte) (response, error) {
		answered := make(chan response, 1)
		if id != 0 {
			waiting.Store(id, answered)
		}
		if _, err := p.in.Write(append(message, '\n')); err != nil || id == 0 {
			return response{}, err
		}
		select {
		case answer := <-answered:
			return answer, nil
		case <-ctx.Done():
			return response{}, context.Cause(ctx)
		}
	}}
	return c.initialize()
}

// overHTTPS connects to the instance's endpoint as its owner.
func (s *steward) overHTTPS() *client {
	header := http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}, "Mcp-Protocol-Version": {mcpRevision}}
	c := &client{t: s.t, exchange: func(id int64, message []byte) (response, error) {
		reply, err := s.send(http.MethodPost, "/mcp", header, message)
		if err != nil {
			return response{}, err
		}
		defer reply.Body.Close()
		if id == 1 { // No other request is under way yet.
			header.Set("Mcp-Session-Id", reply.Header.Get("Mcp-Session-Id"))
		}
		if id == 0 {
			return response{}, nil
		}
		return readEvents(reply.Body, id)
	}}
	return c.initialize()
}

// readEvents finds a response in an event stream. It reads to the end, so that the connection is used again.
func readEvents(body io.Reader, id int64) (answer response, err error) {
	lines := bufio.NewScanner(body)
	lines.Buffer(nil, 64<<20)
	for lines.Scan() {
		if data, ok := bytes.CutPrefix(lines.Bytes(), []byte("data: ")); ok && answer.ID != id {
			err = json.Unmarshal(data, &answer)
		}
	}
	if answer.ID != id {
		return answer, errors.Join(errors.New("the event stream held no response"), err, lines.Err())
	}
	return answer, err
}

// timeCall returns the median time of a call, repeated for about budget.
func (c *client) timeCall(least int, budget time.Duration, tool string, arguments args, want string) quantity {
	return millis(repeat(least, budget, func() { c.call(tool, arguments, want) }).median())
}
