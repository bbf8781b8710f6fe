// Package backend keeps files on another machine: in an S3-compatible store, or over SFTP.
// It knows nothing of what the files hold.
package backend

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"sync/atomic"
	"time"
)

// Backend is a place for files. Names are slash-separated, and folders need not be made.
// It is safe for concurrent use. A call that fails may be repeated.
type Backend interface {
	// List returns what lies directly in a folder, in any order. A missing folder is empty. The top is ".".
	List(ctx context.Context, dir string) ([]Entry, error)
	// Put makes or replaces a file. Whatever happens, no part of a file ever stands under its name.
	Put(ctx context.Context, name string, data []byte) error
	// ReadAt fills all of data. A missing file gives fs.ErrNotExist.
	ReadAt(ctx context.Context, name string, data []byte, offset int64) error
	// Remove removes a file, if it is there.
	Remove(ctx context.Context, name string) error
	// Close ends the connections.
	Close()
}

// Entry is a file or a folder.
type Entry struct {
	Name  string
	Size  int64
	IsDir bool
}

// refusal marks an error that another try would meet again.
type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

const (
	// A remote that has never answered is probably misconfigured, and the owner is waiting to hear it.
	triesAtFirst = 3
	// Later tries span about 40 seconds, which outlasts a router's restart of the line.
	triesLater = 8
	// After so many the pauses last seconds, and would look like a hang.
	triesUnsaid = 5
	firstPause  = 50 * time.Millisecond
	maxPause    = 20 * time.Second
)

// retrying repeats the calls that fail on a broken connection or a busy server.
type retrying struct {
	Backend
	// answered says that a call has succeeded since the last one was given up.
	answered atomic.Bool
}

func (r *retrying) repeat(ctx context.Context, call func() error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	for try, pause := 1, firstPause; ; try, pause = try+1, min(3*pause, maxPause) {
		err := call()
		if err == nil {
			r.answered.Store(true)
			return nil
		} else if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		_, refused := errors.AsType[refusal](err)
		if refused || errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if try >= triesLater || try >= triesAtFirst && !r.answered.Load() {
			// Otherwise each of the remaining files would wait as long again.
			r.answered.Store(false)
			return err
		}
		if try == triesUnsaid {
			slog.Warn("the remote for backups fails, and is tried again for about 40 seconds", "cause", err)
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func (r *retrying) List(ctx context.Context, dir string) (entries []Entry, err error) {
	err = r.repeat(ctx, func() (err error) {
		entries, err = r.Backend.List(ctx, dir)
		return err
	})
	return entries, err
}

func (r *retrying) Put(ctx context.Context, name string, data []byte) error {
	return r.repeat(ctx, func() error { return r.Backend.Put(ctx, name, data) })
}

func (r *retrying) ReadAt(ctx context.Context, name string, data []byte, offset int64) error {
	if len(data) == 0 {
		return nil
	}
	return r.repeat(ctx, func() error { return r.Backend.ReadAt(ctx, name, data, offset) })
}

func (r *retrying) Remove(ctx context.Context, name string) error {
	return r.repeat(ctx, func() error { return r.Backend.Remove(ctx, name) })
}
