package install

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/term"

	"github.com/mcsteward/mcsteward/internal/atomicfile"
	"github.com/mcsteward/mcsteward/internal/properties"
	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/internal/textfile"
)

const (
	eulaFile = "eula.txt"
	eulaURL  = "https://aka.ms/MinecraftEULA"
)

var errNoConsent = errors.New("this folder has no server. Setting one up needs your agreement to the Minecraft EULA (" +
	eulaURL + "): if you agree, run again with --accept-eula. For a server that lies elsewhere, use --dir")

// obtainConsent takes the flag, the owner's own eula.txt, or a yes at a terminal.
func (s Setup) obtainConsent(ctx context.Context) error {
	if s.AcceptEULA || hasConsent(s.Dir) {
		return nil
	}
	if s.In == nil || !term.IsTerminal(int(s.In.Fd())) {
		return errNoConsent
	}
	fmt.Fprintf(s.Out, "There is no server in %s, so one will be downloaded.\nDo you agree to the Minecraft EULA (%s)? [y/N] ", s.Dir, eulaURL)
	answers := make(chan string, 1)
	safe.Go("the EULA prompt", func() {
		answer, _ := bufio.NewReader(s.In).ReadString('\n') // No answer is a no.
		answers <- strings.ToLower(strings.TrimSpace(answer))
	})
	select {
	case answer := <-answers:
		if answer == "y" || answer == "yes" {
			return nil
		}
		return errors.New("the EULA was not accepted, so nothing was installed")
	case <-ctx.Done():
		return ctx.Err()
	}
}

func hasConsent(dir string) bool {
	file, _ := properties.Load(filepath.Join(dir, eulaFile)) // An unreadable file has no keys.
	return strings.EqualFold(file.String("eula", ""), "true")
}

// recordConsent sets eula=true, keeping the rest of the file.
func recordConsent(dir string) error {
	if hasConsent(dir) {
		return nil
	}
	path := filepath.Join(dir, eulaFile)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		data = []byte("# The owner agreed to the Minecraft EULA (" + eulaURL + ") through mcsteward.\n")
	} else if err != nil {
		return err
	}
	// It is written back plain, since the game would read a byte-order mark as part of the first key.
	text, _ := textfile.Decode(data)
	entries, _ := properties.Scan(text) // Every entry is returned even so.
	for _, entry := range slices.Backward(entries) {
		if entry.Key == "eula" && entry.Value != "" {
			return atomicfile.Write(path, []byte(text[:entry.Start]+"true"+text[entry.End:]), 0o644)
		}
	}
	return atomicfile.Write(path, []byte(strings.TrimLeft(strings.TrimRight(text, "\n")+"\neula=true\n", "\n")), 0o644)
}
