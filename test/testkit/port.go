package testkit

import (
	"net"
	"os"
	"strconv"
	"sync/atomic"
	"testing"
)

// These ports lie below those that a system hands out by itself.
const firstPort, portCount = 10000, 10000

var portsTried atomic.Int64

// FreePort returns a loopback port for a program that the test starts. No other
// test of this process gets the same one, and no listener on port 0 can take it
// while the program is down.
func FreePort(t testing.TB) int {
	t.Helper()
	// Test processes that run side by side have near ids, and this keeps their ports apart.
	start := os.Getpid() * 613
	for range portCount {
		port := firstPort + (start+int(portsTried.Add(1)))%portCount
		if listener, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port)); err == nil {
			Check(t, listener.Close())
			return port
		}
	}
	t.Fatal("no loopback port is free")
	return 0
}
