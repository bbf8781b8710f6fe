//go:build unix && !linux

package wrapper

import "syscall"

// members gives the run's process group, if it has anyone in it, as a target for kill(2).
func (p *process) members() []int {
	if syscall.Kill(-p.pid(), 0) != nil {
		return nil
	}
	return []int{-p.pid()}
}
