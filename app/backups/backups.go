// Package backups works on a server's backups, here or on the remote, with no instance running.
// What only reads may also be done beside one.
package backups

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/admin/backup"
	"github.com/mcsteward/mcsteward/admin/backup/remote"
	"github.com/mcsteward/mcsteward/admin/backup/store"
	"github.com/mcsteward/mcsteward/app/config"
)

// Options say whose backups to open, and where.
type Options struct {
	// Dir is the server's folder. It need not exist.
	Dir string
	// Remote opens the backups on the remote. Given is what the command line says of it; with a URL, config.yml is not needed.
	Remote bool
	Given  remote.Config
	// KeyFile is a path, or "-" for Stdin. If empty, it is the one in Dir.
	KeyFile string
	Stdin   io.Reader
}

// Backups are those of one place. Close ends the connection.
type Backups struct {
	Settings *config.Config
	Library  backup.Library
	// Groups has the local backups, or each copy on the remote.
	Groups []Group

	// These are set for a remote.
	remote *remote.Remote
	key    remote.Key
}

// Group is the backups of one store, the last made first.
type Group struct {
	// Place is the local folder, or the URL of the copy.
	Place   string
	Backups []backup.Backup
	// copy is nil for local backups.
	copy *remote.Copy
}

// Open lists the backups. A remote is read for as long as ctx lasts.
func Open(ctx context.Context, options Options) (*Backups, error) {
	dir, err := filepath.Abs(options.Dir)
	if err != nil {
		return nil, err
	}
	b := &Backups{}
	if b.Settings, err = config.Load(dir); errors.Is(err, fs.ErrNotExist) || err != nil && options.Given.IsSet() {
		b.Settings = &config.Config{Dir: dir, Backups: backup.DefaultConfig()}
	} else if err != nil {
		return nil, err
	}
	b.Library = backup.OpenLibrary(dir, b.Settings.Backups)
	if options.Remote {
		if err = b.openRemote(ctx, options); err != nil {
			b.Close()
			return nil, err
		}
		return b, nil
	}
	list, err := b.Library.List()
	b.Groups = []Group{{Place: b.Library.Dir(), Backups: list}}
	return b, err
}

func (b *Backups) openRemote(ctx context.Context, options Options) (err error) {
	given, c := options.Given, b.Settings.Remote()
	// The configured credentials are never sent anywhere else.
	if given.IsSet() && given.URL != c.URL || given.Endpoint != "" && given.Endpoint != c.Endpoint {
		c = remote.Config{URL: cmp.Or(given.URL, c.URL), Endpoint: given.Endpoint}
	}
	c.Region, c.HostKey, c.IdentityFile = cmp.Or(given.Region, c.Region), cmp.Or(given.HostKey, c.HostKey), cmp.Or(given.IdentityFile, c.IdentityFile)
	if !c.IsSet() {
		return fmt.Errorf("%s sets no backups.remote; name one, as in --remote s3://bucket/prefix --key FILE", config.Path(b.Settings.Dir))
	}
	if b.key, err = b.loadKey(options); err != nil {
		return err
	}
	if b.remote, err = remote.Open(c, b.key); err != nil {
		return err
	}
	copies, err := b.remote.Copies(ctx)
	if err != nil {
		return err
	}
	for _, opened := range copies {
		snapshots, err := opened.Snapshots()
		if err != nil {
			return err
		}
		b.Groups = append(b.Groups, Group{strings.TrimRight(c.URL, "/") + "/" + opened.Folder, backup.Listed(snapshots), opened})
	}
	return nil
}

func (b *Backups) loadKey(options Options) (remote.Key, error) {
	switch {
	case options.KeyFile == "-":
		return remote.ReadKey(options.Stdin)
	case strings.Contains(strings.ToUpper(options.KeyFile), "AGE-SECRET"):
		return remote.Key{}, errors.New("--key takes a file, since other users can see a command line; save the key in one, or use --key - and paste it, followed by Ctrl-D")
	case options.KeyFile != "":
		return remote.LoadKey(options.KeyFile)
	}
	key, err := remote.LoadKey(filepath.Join(config.StateDir(b.Settings.Dir), remote.KeyFile))
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%s has no key for the remote; save what \"mcsteward backup key\" printed in a file, and name that with --key", b.Settings.Dir)
	}
	return key, err
}

// Close ends the connection to a remote.
func (b *Backups) Close() {
	if b.remote != nil {
		b.remote.Close()
	}
}

// Found is a backup and where it is.
type Found struct {
	backup.Backup
	group Group
}

// Find takes a name, a label or "latest". Where a remote has several copies, the copy's folder and a slash may come first.
func (b *Backups) Find(name string) (Found, error) { return b.find(name, backup.Find) }

// findOrNewest is backup.Find for an empty folder. There a backup from before a change is better than none.
func findOrNewest(backups []backup.Backup, name string) (backup.Backup, error) {
	found, err := backup.Find(backups, name)
	if err != nil && name == backup.Latest && len(backups) > 0 {
		return backups[0], nil
	}
	return found, err
}

func (b *Backups) find(name string, pick func([]backup.Backup, string) (backup.Backup, error)) (Found, error) {
	var found []Found
	var all []backup.Backup
	for _, group := range b.Groups {
		wanted := name
		if group.copy != nil {
			wanted = strings.TrimPrefix(name, group.copy.Folder+"/")
		}
		all = append(all, group.Backups...)
		if one, err := pick(group.Backups, wanted); err == nil {
			found = append(found, Found{one, group})
		}
	}
	switch {
	case len(all) == 0:
		return Found{}, fmt.Errorf("there are no backups in %s; --dir names the server's folder, and --remote a remote", b.Groups[0].Place)
	case len(found) == 0:
		_, err := backup.Find(all, name)
		return Found{}, fmt.Errorf("%w\nmcsteward backup list shows them", err)
	case !slices.ContainsFunc(found[1:], func(f Found) bool { return f.Snapshot.Path() != found[0].Snapshot.Path() }):
		return found[0], nil
	}
	// The newest may be that of a copied folder, or of a server that had lost its world.
	choices := ""
	for _, f := range found {
		choices += fmt.Sprintf("\n  %s/%s  (%d files, %d chunks)", f.group.copy.Folder, f.Name, f.Snapshot.Files, f.Snapshot.Chunks)
	}
	return Found{}, fmt.Errorf("the remote holds several series of backups, as after the server was copied, moved or restored, so %q could mean any of these; name one:%s", name, choices)
}

func (b *Backups) view(found Found) (*store.View, error) {
	if found.group.copy != nil {
		return found.group.copy.Store.View(*found.Snapshot)
	}
	return b.Library.View(found.Name)
}
