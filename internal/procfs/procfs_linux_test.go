package procfs

import (
	"os"
	"slices"
	"syscall"
	"testing"
)

func TestOwnProcess(t *testing.T) {
	own, ok := Stat(os.Getpid())
	if !ok || own.Ended || own.Group != syscall.Getpgrp() || own.Memory < 1<<20 || !slices.Contains(PIDs(), os.Getpid()) {
		t.Errorf("got %+v, %t", own, ok)
	}
	if gone, ok := Stat(-1); ok {
		t.Errorf("got %+v for no process", gone)
	}
}
