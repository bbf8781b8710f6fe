package attach

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/nxadm/tail"

	"github.com/mcsteward/mcsteward/wrapper/console"
)

// openLog starts to tail the log from its present end, or from its start if it is yet to come.
func openLog(dir string) (*tail.Tail, error) {
	path := filepath.Join(dir, "logs", "latest.log")
	// Polling works across the bind mounts and network shares that attach is for.
	config := tail.Config{Follow: true, ReOpen: true, Poll: true, CompleteLines: true, Logger: tail.DiscardingLogger}
	if info, err := os.Stat(path); err == nil {
		if !info.Mode().IsRegular() {
			return nil, fmt.Errorf("%s is not a file", path)
		}
		config.Location = &tail.SeekInfo{Offset: info.Size()}
	}
	return tail.TailFile(path, config)
}

// follow copies the log to output until ctx ends, then closes both.
func follow(ctx context.Context, log *tail.Tail, output *console.Output) {
	defer output.Close()
	defer context.AfterFunc(ctx, func() { log.Kill(nil) })()
	for line := range log.Lines {
		_, _ = io.WriteString(output, line.Text+"\n") // An Output never fails.
	}
	if err := log.Wait(); err != nil {
		slog.Error("The server's log can no longer be followed: " + err.Error())
	}
	<-ctx.Done()
}
