package terminal

import (
	"bufio"
	"context"
	"io"
	"os"

	"github.com/mcsteward/mcsteward/internal/safe"
)

// Conn is a connection to Console.Serve.
type Conn interface {
	io.ReadWriteCloser
	CloseWrite() error
}

// Join shows the console at the other end of conn, and sends it typed lines.
// Ctrl-C, Ctrl-D and the end of in leave it; the server runs on. It closes conn.
func Join(ctx context.Context, conn Conn, in, out *os.File) error {
	ctx, leave := context.WithCancel(ctx)
	defer leave()
	context.AfterFunc(ctx, func() { conn.Close() })
	screen := openScreen(in, out, keys{interrupt: leave, endOfInput: leave})
	defer screen.close()
	safe.Go("the terminal's input", func() {
		defer conn.CloseWrite() //nolint:errcheck // It fails only if the other end has gone.
		for {
			line, err := screen.readLine()
			if err == nil {
				_, err = io.WriteString(conn, line+"\n")
			}
			if err != nil {
				return
			}
		}
	})
	err := copyLines(screen, bufio.NewReader(conn))
	if ctx.Err() != nil || err == io.EOF { //nolint:errorlint // Readers return io.EOF itself.
		return nil
	}
	return err
}

// copyLines writes whole lines only, since the prompt is redrawn after each write.
func copyLines(out io.Writer, in *bufio.Reader) error {
	for {
		line, err := in.ReadBytes('\n')
		if err != nil {
			return err
		}
		if _, err := out.Write(line); err != nil {
			return err
		}
	}
}
