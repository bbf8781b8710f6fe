package plugins

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/mcsteward/mcsteward/admin/folder"
)

// disabledSuffix ends the name of a jar that is set aside. No loader reads such
// a file, and launchers use the same mark.
const disabledSuffix = ".disabled"

const pluginsFolder, modsFolder = "plugins", "mods"

// Plugin is a jar in the plugins or mods folder.
type Plugin struct {
	// Descriptor has only a Name, made from the file's, if the jar cannot be read.
	Descriptor
	// File is the path from the server folder.
	File    string
	Enabled bool
	// Problems are what will keep it from loading.
	Problems []Problem

	contents
	// host is the loader of the plugins folder, if the server's files show it.
	host Loader
}

// Installed is the plugins and mods of one server folder. It is safe for concurrent use.
type Installed struct {
	dir *folder.Folder
	// mu is held through a whole listing or toggle.
	mu sync.Mutex
	// read spares opening hundreds of jars again.
	read map[jarVersion]contents
}

type jarVersion struct {
	file           string
	size, modified int64
}

// NewInstalled returns the plugins and mods of the server folder dir.
func NewInstalled(dir *folder.Folder) *Installed { return &Installed{dir: dir} }

// List is plugins in the order of their files.
type List []Plugin

// List reads every plugin and mod, enabled or set aside.
func (in *Installed) List(ctx context.Context) (List, error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.list(ctx)
}

func (in *Installed) list(ctx context.Context) (List, error) {
	var all List
	read, host := map[jarVersion]contents{}, in.pluginLoader()
	for _, place := range []string{pluginsFolder, modsFolder} {
		entries, err := in.dir.ReadDir(place)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for _, entry := range entries {
			name, disabled := strings.CutSuffix(entry.Name(), disabledSuffix)
			if !strings.EqualFold(path.Ext(name), ".jar") || entry.IsDir() {
				continue
			}
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			file := path.Join(place, entry.Name())
			all = append(all, Plugin{File: file, Enabled: !disabled, host: host, contents: in.contentsOf(file, read)})
		}
	}
	in.read = read
	all.describe()
	all.findProblems()
	return all, nil
}

// pluginLoader tells a proxy from a Bukkit server by the files that each writes at its first start.
func (in *Installed) pluginLoader() Loader {
	for _, sign := range []struct {
		file   string
		loader Loader
	}{{"velocity.toml", Velocity}, {"modules.yml", BungeeCord}, {"waterfall.yml", BungeeCord}, {"bukkit.yml", Bukkit}} {
		if _, err := in.dir.Stat(sign.file); err == nil {
			return sign.loader
		}
	}
	return ""
}

// loads reports whether a server of this loader takes what is made for another. An unknown one takes anything.
func (l Loader) loads(made Loader) bool { return l == "" || l == made || l == Bukkit && made == Paper }

func (in *Installed) contentsOf(name string, read map[jarVersion]contents) contents {
	file, err := in.dir.Open(name)
	if err != nil {
		return contents{err: err}
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return contents{err: err}
	}
	version := jarVersion{strings.TrimSuffix(name, disabledSuffix), info.Size(), info.ModTime().UnixNano()}
	found, ok := in.read[version]
	if !ok {
		found = readJar(file, info.Size())
	}
	read[version] = found
	return found
}

// describe picks each jar's descriptor. A mod made for several loaders is read
// as for the one that most of its neighbours are made for.
func (l List) describe() {
	votes := map[Loader]int{}
	for _, p := range l {
		for _, d := range p.descriptors {
			votes[d.Loader]++
		}
	}
	for i := range l {
		p := &l[i]
		rank := func(d Descriptor) int {
			if d.Loader.folder() != path.Dir(p.File) {
				return -1
			} else if d.Loader.folder() == pluginsFolder && !p.host.loads(d.Loader) {
				return 0
			} else if d.Loader == Paper {
				return len(l) + 1 // Paper reads its own descriptor first.
			}
			return votes[d.Loader]
		}
		if len(p.descriptors) > 0 {
			p.Descriptor = slices.MaxFunc(p.descriptors, func(a, b Descriptor) int { return cmp.Compare(rank(a), rank(b)) })
		} else {
			p.Name = p.stem()
		}
		if p.host == BungeeCord && p.Loader != BungeeCord && p.asBungee.ID != "" {
			p.Descriptor = p.asBungee
		}
	}
}

func (l Loader) folder() string {
	if l == Paper || l == Bukkit || l == Velocity || l == BungeeCord {
		return pluginsFolder
	}
	return modsFolder
}

// stem is the file's name without its endings.
func (p Plugin) stem() string {
	name := strings.TrimSuffix(path.Base(p.File), disabledSuffix)
	return strings.TrimSuffix(name, path.Ext(name))
}

// key is an id as loaders compare it; Bukkit reads a space as an underscore.
func key(id string) string { return strings.ReplaceAll(id, " ", "_") }

// builtIn are the ids that a loader supplies itself.
var builtIn = []string{"java", "fabricloader", "quilt_loader", "mixinextras", "forge", "neoforge", "velocity"}

func (p Plugin) ids() []string { return slices.Concat([]string{p.ID}, p.Provides, p.nested) }

func (l List) findProblems() {
	present := map[string]bool{}
	files := map[string][]string{}
	for _, p := range l {
		for _, id := range p.ids() {
			present[key(id)] = present[key(id)] || p.Enabled
		}
		if p.Enabled && p.ID != "" {
			identity := path.Join(path.Dir(p.File), p.ID)
			files[identity] = append(files[identity], p.File)
		}
	}
	for i := range l {
		p := &l[i]
		report := func(kind ProblemKind, needs, format string, values ...any) {
			p.Problems = append(p.Problems, Problem{Kind: kind, Needs: needs, Text: fmt.Sprintf(format, values...)})
		}
		if p.err != nil {
			report(Unreadable, "", "%v", p.err)
		}
		if p.Loader != "" && p.Loader.folder() != path.Dir(p.File) {
			report(WrongFolder, "", "it is made for %s and does not belong in %s/", p.Loader, path.Dir(p.File))
		} else if p.Loader != "" && !p.IsMod() && !p.host.loads(p.Loader) {
			report(WrongLoader, "", "it is made for %s, and this server loads plugins for %s", p.Loader, p.host)
		}
		if !p.Enabled || p.ClientOnly {
			continue
		}
		if same := files[path.Join(path.Dir(p.File), p.ID)]; len(same) > 1 {
			report(InstalledTwice, "", "it is installed more than once: %s", strings.Join(same, ", "))
		}
		for _, need := range p.Needs {
			if enabled, installed := present[key(need.ID)]; installed && !enabled {
				report(UnmetNeed, need.ID, "it needs %s, which is disabled", need.ID)
			} else if !installed && !slices.Contains(builtIn, need.ID) {
				report(UnmetNeed, need.ID, "it needs %s, which is missing", need.ID)
			}
		}
	}
}

// Find returns the plugins with that file name or else that name or id, in any letter case.
func (l List) Find(name string) List {
	name = strings.TrimSpace(name)
	if name == "" {
		return nil
	}
	for _, names := range []func(Plugin) []string{
		func(p Plugin) []string { return []string{p.File, path.Base(p.File)} },
		func(p Plugin) []string {
			enabled := strings.TrimSuffix(p.File, disabledSuffix)
			return []string{enabled, path.Base(enabled), enabled + disabledSuffix, path.Base(enabled) + disabledSuffix}
		},
		func(p Plugin) []string { return []string{p.Name, p.ID, p.stem()} },
	} {
		var found List
		for _, p := range l {
			if slices.ContainsFunc(names(p), func(other string) bool { return strings.EqualFold(key(other), key(name)) }) {
				found = append(found, p)
			}
		}
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

// Holding returns the plugin whose jar has that Java package, mixin configuration
// or nested mod. An enabled one comes first.
func (l List) Holding(name string) (found Plugin, ok bool) {
	for _, p := range l {
		if (p.names[name] || slices.Contains(p.nested, name)) && (!ok || p.Enabled && !found.Enabled) {
			found, ok = p, true
		}
	}
	return found, ok
}

// IsMod tells a mod, which may add blocks and items to the world, from a plugin.
func (p Plugin) IsMod() bool { return path.Dir(p.File) == modsFolder }
