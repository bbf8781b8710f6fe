package cmd

import (
	"io"
	"log"
)

// logTo sends our own log lines to w, marked apart from the server's.
// slog's default handler writes through the log package.
func logTo(w io.Writer) {
	log.SetOutput(w)
	log.SetFlags(0)
	log.SetPrefix("[mcsteward] ")
}
