// Package bundle packs the stdio bridge as a Claude Desktop extension (.mcpb).
package bundle

import (
	"archive/zip"
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"time"
)

//go:embed manifest.json.tmpl
var manifestTemplate string

type manifest struct {
	Version, Platform, EntryPoint, Command string
	Args                                   []string
}

// Write packs binary, a build of mcsteward for the system goos.
// A manifest cannot choose by processor, so each build has its own bundle.
func Write(w io.Writer, binary io.Reader, goos, version string) error {
	m := manifest{Version: strings.TrimPrefix(version, "v"), Platform: goos, EntryPoint: "server/mcsteward"}
	m.Args = []string{"stdio", "--url", "${user_config.url}", "--ca", "${user_config.ca}"}
	switch goos {
	case "windows":
		m.Platform, m.EntryPoint = "win32", m.EntryPoint+".exe"
		m.Command = "${__dirname}/" + m.EntryPoint
	case "darwin", "linux":
		// Claude Desktop may unpack the binary without its execute bit.
		m.Command = "/bin/sh"
		m.Args = append([]string{"-c", `test -x "$0" || chmod +x "$0"; exec "$0" "$@"`, "${__dirname}/" + m.EntryPoint}, m.Args...)
	default:
		return fmt.Errorf("bundles are for darwin, linux and windows, not %s", goos)
	}
	text := strings.NewReplacer(
		"{{version}}", asJSON(m.Version), "{{platform}}", asJSON(m.Platform), "{{entryPoint}}", asJSON(m.EntryPoint),
		"{{command}}", asJSON(m.Command), "{{args}}", asJSON(m.Args),
	).Replace(manifestTemplate)

	archive := zip.NewWriter(w)
	file, err := create(archive, "manifest.json", 0o644)
	if err != nil {
		return err
	}
	if _, err := io.WriteString(file, text); err != nil {
		return err
	}
	if file, err = create(archive, m.EntryPoint, 0o755); err != nil {
		return err
	}
	_, err = io.Copy(file, binary)
	return cmp.Or(err, archive.Close())
}

func create(archive *zip.Writer, name string, mode fs.FileMode) (io.Writer, error) {
	header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()}
	header.SetMode(mode)
	return archive.CreateHeader(header)
}

func asJSON[T string | []string](value T) string {
	text, _ := json.Marshal(value) // Strings always marshal.
	return string(text)
}
