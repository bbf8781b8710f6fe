//go:build !linux

package jvm

import (
	"context"
	"net"
)

func isHotSpot(int) bool { return false }

func (*VM) root() string                              { return "" }
func (*VM) connect(context.Context) (net.Conn, error) { return nil, ErrNotJVM }
func (*VM) handOver(string) error                     { return ErrNotJVM }
