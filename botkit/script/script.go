// Package script runs JavaScript in a child process that has no files, network
// or environment. The script can only call the functions it is given, and
// whatever it does to its engine ends that process alone.
//
// The child is this same program, started with ChildArgument. The program must
// then call Serve.
package script

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"
)

// ChildArgument is the only argument of the child process.
const ChildArgument = "script-engine"

// The limits of one script.
const (
	// MaxCodeBytes bounds the source.
	MaxCodeBytes = 256 << 10
	// MaxMemoryBytes bounds the engine's heap.
	MaxMemoryBytes = 64 << 20
	// MaxValueBytes bounds the result, and the arguments of one call, as JSON.
	MaxValueBytes = 1 << 20
	// MaxLogBytes bounds all that a script logs.
	MaxLogBytes = 1 << 20
	// MaxCalls bounds the calls that a script makes, sleeps included.
	MaxCalls = 100_000
	// MaxBusy is how long a script may compute between two calls.
	MaxBusy = 5 * time.Second
	// MaxTotalBusy is how long it may compute in all.
	MaxTotalBusy = time.Minute
	// MaxDuration is how long it may run, waiting included.
	MaxDuration = time.Hour
)

// Function is a blocking function that a script can call, under Name and under
// its camelCase spelling.
type Function struct {
	Name string `json:"name"`
	// Params gives names to arguments that are passed by position.
	Params []string `json:"params"`
}

// Script is a program and its surroundings.
type Script struct {
	Code      string
	Functions []Function
	// Call runs one of Functions with a JSON object of arguments, and returns
	// JSON. An error is thrown in the script.
	Call func(ctx context.Context, name string, args json.RawMessage) (json.RawMessage, error)
	// Log receives what the script passes to log or console.log.
	Log func(line string)

	// maxBusy stands in for MaxBusy in tests.
	maxBusy time.Duration
}

// Error is an exception that the script did not catch.
type Error struct {
	// Line counts from 1; zero means unknown.
	Line    int    `json:"line"`
	Message string `json:"message"`
	// Undefined is the name that the script used without defining it, if that was the exception.
	Undefined string `json:"undefined,omitempty"`
	// Cut says that Message was too long, and lacks a part.
	Cut bool `json:"cut,omitempty"`
	// Call is the error that Script.Call returned, if that was the exception.
	Call error `json:"-"`
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Message
	}
	return fmt.Sprintf("line %d: %s", e.Line, e.Message)
}

// Run runs the script to its end and returns its value as JSON: what it
// returned, or else its last expression; nil if that is undefined. When ctx
// ends, the child is killed and Run returns the cause.
func (s Script) Run(ctx context.Context) (json.RawMessage, error) {
	if len(s.Code) > MaxCodeBytes {
		return nil, fmt.Errorf("the script has %d bytes; the limit is %d", len(s.Code), MaxCodeBytes)
	}
	if s.maxBusy == 0 {
		s.maxBusy = MaxBusy
	}
	ctx, cancel := context.WithTimeoutCause(ctx, MaxDuration, fmt.Errorf("the script was ended after %v", MaxDuration))
	defer cancel()
	engine, err := startChild(ctx)
	if err != nil {
		return nil, fmt.Errorf("starting the script engine: %w", err)
	}
	defer engine.close()
	value, err := (&conversation{Script: s, engine: engine}).run(ctx)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return value, err
}

// conversation is the parent's side of one run. The two sides take turns.
type conversation struct {
	Script
	engine   *child
	calls    int
	logBytes int
	busy     time.Duration
	// lastFailure is the latest error of Call, and uncaught the same once it has ended the script.
	lastFailure, uncaught error
}

func (c *conversation) run(ctx context.Context) (json.RawMessage, error) {
	answer := toChild{Code: c.Code, Functions: c.Functions}
	for {
		request, err := c.exchange(answer)
		if err != nil {
			return nil, err
		}
		switch request.Kind {
		case kindDone:
			return request.Value, nil
		case kindUncaught:
			c.uncaught, answer = c.lastFailure, toChild{}
		case kindFailed:
			request.Error.Call = c.uncaught
			return nil, &request.Error
		case kindLog:
			if c.logBytes += len(request.Text) + 1; c.logBytes > MaxLogBytes {
				return nil, fmt.Errorf("the script logged more than %d MiB and was ended", MaxLogBytes>>20)
			}
			c.Log(request.Text)
			answer = toChild{}
		default:
			if c.calls++; c.calls > MaxCalls {
				return nil, fmt.Errorf("the script made more than %d calls and was ended; is there an endless loop?", MaxCalls)
			}
			answer = c.serve(ctx, request)
		}
	}
}

// exchange gives the child its turn, for as long as the limits on computing allow.
func (c *conversation) exchange(answer toChild) (fromChild, error) {
	began := time.Now()
	request, err := c.engine.exchange(answer, min(c.maxBusy, MaxTotalBusy-c.busy))
	c.busy += time.Since(began)
	switch {
	case !errors.Is(err, errOverdue):
		return request, err
	case c.busy >= MaxTotalBusy:
		return request, fmt.Errorf("the script computed for %v in all and was ended", MaxTotalBusy)
	}
	return request, fmt.Errorf("the script computed for %v without a call and was ended; is there an endless loop?", c.maxBusy)
}

func (c *conversation) serve(ctx context.Context, request fromChild) toChild {
	if request.Kind == kindSleep {
		select {
		case <-time.After(time.Duration(min(request.Millis, float64(MaxDuration.Milliseconds())) * float64(time.Millisecond))):
		case <-ctx.Done():
		}
		return toChild{}
	}
	value, err := c.Call(ctx, request.Text, request.Value)
	if err != nil {
		c.lastFailure = err
		return toChild{Error: err.Error()}
	}
	return toChild{Value: value}
}
