package modpack

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"golang.org/x/sync/errgroup"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/internal/brief"
	"github.com/mcsteward/mcsteward/internal/download"
	"github.com/mcsteward/mcsteward/internal/printable"
	"github.com/mcsteward/mcsteward/internal/properties"
	"github.com/mcsteward/mcsteward/internal/safe"
	"github.com/mcsteward/mcsteward/internal/textfile"
)

// parallelFiles are fetched at once. A pack has hundreds of small ones, for which most of the time is waiting.
const parallelFiles = 6

// Install puts the pack's files into dir, and tells out what it did. Everything is verified out of sight
// before the first file is placed, and no file that is there is replaced. If it is cut short, it can be run again.
func (p *Pack) Install(ctx context.Context, dir string, out io.Writer) error {
	say := func(format string, values ...any) { fmt.Fprintln(out, printable.Line(fmt.Sprintf(format, values...))) }
	root, err := folder.Open(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	// These are the hosts that the format lets a pack name, and those to which GitHub redirects.
	client, err := download.NewClient("cdn.modrinth.com", "github.com", "*.githubusercontent.com", "gitlab.com")
	if err != nil {
		return err
	}
	defer client.Close()
	wanted, kept, err := p.missingFrom(root)
	if err == nil {
		err = checkFeasible(client, wanted, dir)
	}
	if err != nil {
		return err
	}
	staging := filepath.Join(dir, folder.StateDir, "modpack-downloads")
	if err := errors.Join(os.RemoveAll(staging), os.MkdirAll(staging, 0o700)); err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	say("Setting up %.80s %.40s: %d files (%s)", p.Name, p.Version, len(wanted), humanize.IBytes(uint64(totalBytes(wanted))))
	staged, err := stage(ctx, client, wanted, staging)
	if err == nil {
		err = p.writeRecord(dir, false)
	}
	if err == nil {
		err = place(ctx, root, wanted, staged)
	}
	if err != nil {
		return err
	}
	if p.forClients > 0 {
		say("Left out %d that the pack marks as not for servers.", p.forClients)
	}
	if p.optional > 0 {
		say("Included %d that the pack marks as optional.", p.optional)
	}
	if len(p.withheld) > 0 {
		say("Left out, since a pack does not accept the EULA, name operators or choose what is started: %s", brief.List(p.withheld, 10))
	}
	if len(kept) > 0 {
		say("Kept this folder's own instead of the pack's: %s", brief.List(kept, 10))
	}
	return p.writeRecord(dir, true)
}

// missingFrom returns the entries that the folder lacks, and the paths at which it has something else.
func (p *Pack) missingFrom(root *folder.Folder) (wanted []entry, kept []string, err error) {
	for _, e := range p.entries {
		place, err := root.Locate(e.path)
		if err != nil {
			return nil, nil, err
		}
		if place.Info == nil {
			wanted = append(wanted, e)
		} else if !e.isAt(place) {
			kept = append(kept, e.path)
		}
		place.Close()
	}
	// A pack's world must not be mixed into another of the same name.
	for _, name := range kept {
		if world, ok := strings.CutSuffix(name, "level.dat"); ok && strings.HasSuffix(world, "/") {
			wanted = slices.DeleteFunc(wanted, func(e entry) bool { return strings.HasPrefix(e.path, world) })
		}
	}
	return wanted, kept, nil
}

// isAt reports whether the file at place has the entry's content.
func (e entry) isAt(place *folder.Place) bool {
	digest := func(content io.ReadCloser, err error) string {
		if err != nil {
			return ""
		}
		defer content.Close()
		sum := download.SHA512.New()
		_, _ = io.Copy(sum, content) // A part has another digest.
		return fmt.Sprintf("%x", sum.Sum(nil))
	}
	want := strings.ToLower(e.checksum.Hex)
	if e.packed != nil {
		want = digest(e.packed.Open())
	}
	return digest(place.Open()) == want
}

// checkFeasible refuses before anything is downloaded.
func checkFeasible(client *download.Client, entries []entry, dir string) error {
	for _, e := range entries {
		if e.packed == nil && !slices.ContainsFunc(e.addresses, func(address string) bool { return client.Allows(address) == nil }) {
			return fmt.Errorf("%q cannot be downloaded: %w", e.path, client.Allows(e.addresses[0]))
		}
	}
	if free, err := folder.FreeSpace(dir); err == nil && free < totalBytes(entries) {
		return fmt.Errorf("the pack takes %s, and the disk has %s free", humanize.IBytes(uint64(totalBytes(entries))), humanize.IBytes(uint64(free)))
	}
	return nil
}

// stage returns the path of each entry's verified copy. It is "" for a packed one, which has been read through.
func stage(ctx context.Context, client *download.Client, entries []entry, staging string) ([]string, error) {
	staged := make([]string, len(entries))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelFiles)
	for i, e := range entries {
		group.Go(func() error {
			return safe.Call("a pack's download", func() (err error) {
				if err = ctx.Err(); err == nil && e.packed != nil {
					err = e.unpack(io.Discard)
				} else if err == nil {
					staged[i], err = e.download(ctx, client, staging)
				}
				return err
			})
		})
	}
	return staged, group.Wait()
}

func (e entry) download(ctx context.Context, client *download.Client, staging string) (saved string, err error) {
	for _, address := range e.addresses {
		if client.Allows(address) != nil {
			continue
		}
		if saved, err = client.Save(ctx, download.File{Title: e.path, URL: address, Size: e.size, Checksum: e.checksum}, staging, nil); err == nil {
			break
		}
	}
	return saved, err
}

// unpack fails if the content does not have the archive's own checksum or size.
func (e entry) unpack(to io.Writer) error {
	content, err := e.packed.Open()
	if err == nil {
		defer content.Close()
		_, err = io.Copy(to, content)
	}
	if err != nil {
		return fmt.Errorf("unpacking %q: %w", e.path, err)
	}
	return nil
}

// place writes each file in one step, and passes over one that has come to be there, as under a name that differs only in case.
func place(ctx context.Context, root *folder.Folder, entries []entry, staged []string) error {
	for i, e := range entries {
		if err := errors.Join(ctx.Err(), placeOne(root, e, staged[i])); err != nil {
			return err
		}
	}
	return nil
}

func placeOne(root *folder.Folder, e entry, staged string) error {
	to, err := root.Locate(e.path)
	if err != nil {
		return err
	}
	defer to.Close()
	if to.Info != nil {
		return nil
	}
	content, err := e.take(staged)
	if err != nil {
		return err
	}
	if strings.EqualFold(e.path, "server.properties") {
		content = withSafeAccess(content)
	}
	return to.Write(content, to.Mode())
}

// take returns the entry's content. It removes the staged copy, so that the disk never holds the pack twice.
func (e entry) take(staged string) ([]byte, error) {
	if e.packed != nil {
		var content bytes.Buffer
		err := e.unpack(&content)
		return content.Bytes(), err
	}
	content, err := os.ReadFile(staged)
	return content, errors.Join(err, os.Remove(staged))
}

// withSafeAccess puts back the defaults of the settings that would let in anybody who has read the pack,
// or have the server open a world outside its folder.
func withSafeAccess(settings []byte) []byte {
	defaults := map[string]string{"online-mode": "true", "enable-rcon": "false", "rcon.password": "", "management-server-enabled": "false", "management-server-secret": ""}
	text, _ := textfile.Decode(settings)
	entries, _ := properties.Scan(text) // Every entry is returned even so.
	var mends strings.Builder
	for _, entry := range entries {
		if value, guarded := defaults[entry.Key]; guarded && entry.Value != value {
			mends.WriteString(entry.Key + "=" + value + "\n")
		} else if entry.Key == "level-name" && !isPlainPath(entry.Value) {
			mends.WriteString("level-name=world\n")
		}
	}
	if mends.Len() == 0 {
		return settings
	}
	// The last line for a key counts. The blank one ends a line that a backslash continues.
	return []byte(text + "\n\n# mcsteward does not take these from a pack.\n" + mends.String())
}

func isPlainPath(name string) bool {
	_, err := cleanPath(name)
	return err == nil
}
