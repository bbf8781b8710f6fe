package jvm

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	maxRecordingBytes = 128 << 20
	// recorderWait covers the recorder's first start, which loads many classes, and the writing of its file.
	recorderWait = 20 * time.Second
)

// ErrNoRecorder means that the JVM has no working flight recorder, as in a runtime cut down with jlink.
var ErrNoRecorder = errors.New("the JVM's flight recorder did not start")

// Record runs the flight recorder for length, with settings in the form of a .jfc file, and returns the recording.
func (vm *VM) Record(ctx context.Context, settings string, length time.Duration) ([]byte, error) {
	dir, err := os.MkdirTemp(vm.root()+"/tmp", "mcsteward-profile-")
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNoRecorder, err)
	}
	// The JVM's view of the file system ends with it, so the folder is removed through a handle.
	tmp, err := os.OpenRoot(filepath.Dir(dir))
	if err != nil {
		return nil, errors.Join(err, os.Remove(dir))
	}
	defer tmp.Close()
	name := filepath.Base(dir)
	defer func() { _ = tmp.RemoveAll(name) }() // It is in /tmp.
	if err := errors.Join(tmp.WriteFile(name+"/settings.jfc", []byte(settings), 0o644), vm.handOver(dir)); err != nil {
		return nil, err
	}
	// A recording that has begun must be stopped, even if the caller has left. The duration ends it if we die.
	lasting, cancel := context.WithTimeout(context.WithoutCancel(ctx), length+2*recorderWait)
	defer cancel()
	starting, cancelStart := context.WithTimeout(lasting, recorderWait)
	defer cancelStart()
	reply, err := vm.command(starting, fmt.Sprintf("JFR.start name=%[1]s settings=/tmp/%[1]s/settings.jfc filename=/tmp/%[1]s/recording.jfr duration=%ds",
		name, int((length+recorderWait).Seconds())))
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNoRecorder, err)
	} else if !strings.Contains(reply, "Started recording") {
		return nil, fmt.Errorf("%w: %.200s", ErrNoRecorder, strings.Join(strings.Fields(reply), " "))
	}
	select {
	case <-time.After(length):
	case <-ctx.Done():
	}
	if _, err := vm.command(lasting, "JFR.stop name="+name); err != nil || ctx.Err() != nil {
		return nil, errors.Join(err, ctx.Err())
	}
	file, err := tmp.Open(name + "/recording.jfr")
	if err != nil {
		return nil, fmt.Errorf("the JVM wrote no recording: %w", err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxRecordingBytes+1))
	if len(data) > maxRecordingBytes {
		return nil, fmt.Errorf("the recording is larger than %d MiB; sample for a shorter time", maxRecordingBytes>>20)
	}
	return data, err
}
