//go:build unix

package reports

import (
	"os/exec"
	"syscall"
)

const lowestPriority = 19

func runAtLowPriority(command *exec.Cmd) error {
	// Linux keeps a priority for each thread; naming a process group reaches them all.
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := command.Start(); err != nil {
		return err
	}
	_ = syscall.Setpriority(syscall.PRIO_PGRP, command.Process.Pid, lowestPriority) // where forbidden, it runs as it is
	return command.Wait()
}
