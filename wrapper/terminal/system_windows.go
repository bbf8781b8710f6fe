package terminal

import (
	"os"

	"golang.org/x/sys/windows"
)

func surviveBrokenPipes() {}

func inForeground(*os.File) bool { return true }

func enableEscapes(out *os.File) error {
	var mode uint32
	if err := windows.GetConsoleMode(windows.Handle(out.Fd()), &mode); err != nil {
		return err
	}
	return windows.SetConsoleMode(windows.Handle(out.Fd()), mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING)
}
