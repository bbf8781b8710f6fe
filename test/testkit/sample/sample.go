// Package sample makes seeded stand-ins for a server's large files.
package sample

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Region returns what a region file looks like to a compressor: chunks that are compressed already, padded to sectors.
func Region(seed byte, size int) string {
	random := rand.NewChaCha8([32]byte{seed})
	data := make([]byte, size)
	for at := 0; at < size; at += -at & 4095 {
		end := min(size, at+3000+int(random.Uint64()%7000))
		_, _ = random.Read(data[at:end]) // It never fails.
		at = end
	}
	return string(data)
}

// Log returns whole lines of a busy server's log, just over size bytes of them:
// chat, joins, leaves, commands and stack traces. None has the word "elytra".
func Log(seed uint64, size int) string {
	const (
		info  = "[12:00:00] [Server thread/INFO]: "
		trace = "[12:00:01] [Server thread/ERROR]: Could not pass event\njava.lang.IllegalStateException: outer\n\tat a.B.c(B.java:1)\nCaused by: inner\n\t... 3 more\n"
	)
	random := rand.New(rand.NewPCG(seed, 8))
	var text strings.Builder
	for i := 0; text.Len() < size; i++ {
		name := fmt.Sprint("Player", random.IntN(500))
		switch random.IntN(41) / 10 {
		case 0:
			fmt.Fprintf(&text, info+"<%s> anyone selling %d iron near the eastern gate?\n", name, random.IntN(64))
		case 1:
			fmt.Fprintf(&text, info+"%s[/198.51.100.%d:%d] logged in with entity id %d at (1.5, 64.0, -2.5)\n", name, i%256, random.IntN(60000), i)
		case 2:
			text.WriteString(info + name + " lost connection: Disconnected\n")
		case 3:
			text.WriteString(info + name + " issued server command: /home base\n")
		default:
			text.WriteString(trace)
		}
	}
	return text.String()
}
