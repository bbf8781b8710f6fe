// Package safe turns panics into errors. The game server dies with this
// process, so no handler, bot or worker may let a panic reach the runtime.
package safe

import (
	"fmt"
	"log/slog"
	"runtime/debug"
)

// PanicError is a recovered panic.
type PanicError struct {
	// In names the work that panicked.
	In string
	// Message is the panic's value as text.
	Message string
}

func (e *PanicError) Error() string {
	return fmt.Sprintf("internal error in %s: %s", e.In, e.Message)
}

// Call runs work and returns its error, or a *PanicError after logging the stack.
func Call(name string, work func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = &PanicError{In: name, Message: fmt.Sprint(value)}
			slog.Error(err.Error(), "stack", string(debug.Stack()))
		}
	}()
	return work()
}

// Go runs work on a new goroutine. A panic is logged and ends only that goroutine.
func Go(name string, work func()) {
	go func() {
		_ = Call(name, func() error { // Call has logged the only error there can be.
			work()
			return nil
		})
	}()
}
