package plugins

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/plugins/versions"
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
	// Update is the jar in the update folder that replaces it at the next start, or nil. Problems are then that jar's.
	Update *Plugin

	contents
	surroundings
}

// Installed is the plugins and mods of one server folder. It is safe for concurrent use.
type Installed struct {
	// Identify, if set before the first use, says what the server runs.
	Identify func(context.Context) Server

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

// Folder returns the server folder.
func (in *Installed) Folder() *folder.Folder { return in.dir }

// List reads every plugin and mod, enabled or set aside.
func (in *Installed) List(ctx context.Context) (List, error) {
	survey, err := in.Survey(ctx)
	return survey.List, err
}

// Survey reads every plugin and mod, and judges them for the server as it is.
func (in *Installed) Survey(ctx context.Context) (Survey, error) {
	server := in.Server(ctx)
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.survey(ctx, server)
}

func (in *Installed) survey(ctx context.Context, server Server) (Survey, error) {
	s := Survey{Server: server, surroundings: surroundings{server: server, host: in.pluginLoader()}}
	read := map[jarVersion]contents{}
	for _, place := range []string{pluginsFolder, modsFolder} {
		jars, err := in.jarsIn(ctx, place, s.surroundings, read)
		if err != nil {
			return Survey{}, err
		}
		s.List = append(s.List, jars...)
	}
	if slices.ContainsFunc(s.List, Plugin.IsMod) {
		s.surroundings.overridden = in.overriddenMods()
	}
	if name := in.updateFolder(); name != "" && s.surroundings.loaderFor(pluginsFolder).loads(Bukkit) {
		// The server too passes over an update folder that it cannot read.
		updates, _ := in.jarsIn(ctx, path.Join(pluginsFolder, name), s.surroundings, read)
		s.attachUpdates(updates)
	}
	in.read = read
	return s.With(nil, nil), ctx.Err()
}

func (in *Installed) jarsIn(ctx context.Context, place string, around surroundings, read map[jarVersion]contents) (jars List, err error) {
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
		jars = append(jars, Plugin{File: file, Enabled: !disabled, surroundings: around, contents: in.contentsOf(file, read)})
	}
	return jars, nil
}

// Replaces reports whether the server would put a jar from the update folder in the place of p. Paper goes by the plugin's name, and Spigot by the file's.
func (s Survey) Replaces(update, p Plugin) bool {
	if s.Server.Loader == Bukkit {
		return p.File == path.Join(pluginsFolder, path.Base(update.File))
	}
	return p.Enabled && !p.IsMod() && p.ID != "" && p.ID == update.ID
}

func (s *Survey) attachUpdates(updates List) {
	if len(updates) > 0 {
		s.List.describe()
	}
	for _, update := range updates {
		inPlace := List{update}
		inPlace[0].File = path.Join(pluginsFolder, path.Base(update.File))
		inPlace.describe()
		update.Descriptor = inPlace[0].Descriptor
		i := slices.IndexFunc(s.List, func(p Plugin) bool { return p.Update == nil && s.Replaces(update, p) })
		if i >= 0 && update.Enabled {
			s.List[i].Update = &update
		} else if update.Enabled {
			s.UnusedUpdates = append(s.UnusedUpdates, update)
		}
	}
}

// AtNextStart returns the plugin with the contents of its update, if one waits.
func (p Plugin) AtNextStart() Plugin {
	if p.Update != nil {
		p.Descriptor, p.contents = p.Update.Descriptor, p.Update.contents
	}
	return p
}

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

// Supplies reports whether the jar answers to an id that others may depend on.
func (p Plugin) Supplies(id string) bool {
	return slices.ContainsFunc(p.suppliers(), func(s supplier) bool { return key(s.ID) == key(id) })
}

// PackedIDs returns the ids of the mods inside the jar.
func (p Plugin) PackedIDs() (ids []string) {
	for _, d := range p.nested {
		ids = append(ids, d.ID)
	}
	return ids
}

// Requires returns the other enabled jars without which p would not load: one for each need of
// p, or of a mod packed inside it. Many mods pack the same library, and any one of them will do.
func (l List) Requires(p Plugin) (needed List) {
	needs := p.AtNextStart().Needs
	for _, d := range p.AtNextStart().nested {
		if !d.ClientOnly {
			needs = slices.Concat(needs, d.Needs)
		}
	}
	for _, need := range needs {
		best, bestRank := p, p.rankFor(need)
		for _, other := range l {
			if rank := other.rankFor(need); rank > bestRank {
				best, bestRank = other, rank
			}
		}
		if best.File != p.File && !slices.ContainsFunc(needed, func(other Plugin) bool { return other.File == best.File }) {
			needed = append(needed, best)
		}
	}
	return needed
}

// rankFor is 0 for a jar that does not supply need. A version that fits counts most, and then a jar that is the mod itself.
func (p Plugin) rankFor(need Dependency) (best int) {
	for _, s := range p.suppliers() {
		if !s.enabled || key(s.ID) != key(need.ID) {
			continue
		}
		rank := 1
		if need.Range.Contains(s.Version) != versions.No {
			rank += 2
		}
		if !s.nested {
			rank++
		}
		best = max(best, rank)
	}
	return best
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
		if (p.names[name] || slices.ContainsFunc(p.nested, func(d Descriptor) bool { return d.answersTo(name) })) && (!ok || p.Enabled && !found.Enabled) {
			found, ok = p, true
		}
	}
	return found, ok
}

// IsMod tells a mod, which may add blocks and items to the world, from a plugin.
func (p Plugin) IsMod() bool { return path.Dir(p.File) == modsFolder }
