//go:build !unix

package mcp

import "os"

func stdin() *os.File { return os.Stdin }
