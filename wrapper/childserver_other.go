//go:build !linux

package wrapper

// Without /proc, what a start script does shows only in its output.

func (p *process) findServer(int, bool) *childServer { return nil }
func (p *process) readsTerminal() bool               { return false }
func (p *process) startedCopy(*childServer) bool     { return false }

func (c *childServer) exitStatus() (code int, signal string, gone bool) { return -1, "", false }
func (c *childServer) pauseShells()                                     {}
func (c *childServer) killShells()                                      {}
