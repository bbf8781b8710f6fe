package reports

import (
	"os/exec"
	"syscall"
)

const idlePriorityClass = 0x40

func runAtLowPriority(command *exec.Cmd) error {
	command.SysProcAttr = &syscall.SysProcAttr{CreationFlags: idlePriorityClass}
	return command.Run()
}
