//go:build unix

package mcp

import (
	"io/fs"
	"os"
	"sync"
	"syscall"
)

// stdin returns standard input, made pollable if it is a pipe or socket of its own. On one core,
// a blocking read would hold up the call under way for over 10 ms. A terminal is left as the shell needs it.
var stdin = sync.OnceValue(func() *os.File {
	in, err := os.Stdin.Stat()
	out, _ := os.Stdout.Stat() // If it is closed, it is no other name for the input.
	if err != nil || in.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) == 0 || os.SameFile(in, out) || syscall.SetNonblock(syscall.Stdin, true) != nil {
		return os.Stdin
	}
	return os.NewFile(uintptr(syscall.Stdin), os.Stdin.Name())
})
