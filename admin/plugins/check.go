package plugins

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/mcsteward/mcsteward/admin/plugins/versions"
)

// surroundings is what decides, besides the other jars, whether a jar loads. It is immutable.
type surroundings struct {
	server Server
	// host is the loader of the plugins folder, if the server's files show it.
	host Loader
	// overridden has the ids of the mods whose dependencies are not checked.
	overridden map[string]bool
}

// loads reports whether a server of this loader takes what is made for another. An unknown one takes anything.
func (l Loader) loads(made Loader) bool {
	return l == "" || l == made || l == Bukkit && made == Paper || l == Quilt && made == Fabric
}

// loaderFor returns the loader that reads a folder, or "" if that is unknown.
func (s surroundings) loaderFor(folder string) Loader {
	switch {
	case s.server.Loader == "" || s.server.Folder() != folder:
		return map[string]Loader{pluginsFolder: s.host}[folder]
	case s.server.Loader == Paper:
		return Bukkit
	}
	return s.server.Loader
}

// takes reports whether the server loads, from folder, a jar made for that loader.
func (s surroundings) takes(folder string, made Loader) bool {
	switch {
	case made == Paper && (s.server.Loader == Bukkit || s.server.isBefore("1.19.3")): // Paper's own descriptor came with that release.
		return false
	case made == Forge && s.server.Loader == NeoForge: // NeoForge read Forge's descriptor up to 1.20.4.
		order, _ := versions.CompareReleases(s.server.Release, "1.20.4")
		return order <= 0
	}
	return s.loaderFor(folder).loads(made)
}

// isBefore is false if the server's release is unknown.
func (s Server) isBefore(release string) bool {
	order, _ := versions.CompareReleases(s.Release, release)
	return order < 0
}

// builtIn are the ids that a loader supplies itself.
var builtIn = []string{"minecraft", "java", "fabricloader", "quilt_loader", "mixinextras", "forge", "neoforge", "velocity"}

// IsBuiltIn tells the id of the game, Java or a loader from that of a jar.
func IsBuiltIn(id string) bool { return slices.Contains(builtIn, id) }

// versionsOf returns the versions that the server counts as for a built-in id, its real one first. It is "" if unknown.
func (s Server) versionsOf(id string) []string {
	// Forge and NeoForge let these releases pass for the one before, which differs little.
	passesFor := map[string][2]string{"1.19.2": {"1.19.1", "42.0.9"}, "1.21.1": {"1.21", "21.0.166"}, "1.21.8": {"1.21.7", "21.7.26-beta"}}
	earlier, passes := passesFor[s.Release]
	own := map[Loader]string{Fabric: "fabricloader", Quilt: "quilt_loader", Forge: "forge", NeoForge: "neoforge"}[s.Loader]
	switch {
	case id == "java" && s.Java > 0:
		return []string{strconv.Itoa(s.Java)}
	case id == "minecraft" && !versions.IsRelease(s.Release), id != "minecraft" && id != own:
		return []string{""} // Each loader spells snapshots in its own way.
	case passes && (s.Loader == Forge || s.Loader == NeoForge) && id == own:
		return []string{s.LoaderVersion, earlier[1]}
	case passes && (s.Loader == Forge || s.Loader == NeoForge):
		return []string{s.Release, earlier[0]}
	case id == own:
		return []string{s.LoaderVersion}
	}
	return []string{s.Release}
}

// supplier is a jar that answers to an id.
type supplier struct {
	Provided
	enabled, nested, clientOnly bool
}

// suppliers lists the ids that the jar answers to at the next start.
func (p Plugin) suppliers() (all []supplier) {
	p = p.AtNextStart()
	for _, own := range p.ids() {
		all = append(all, supplier{Provided: own, enabled: p.Enabled, clientOnly: p.ClientOnly})
	}
	for _, d := range p.nested {
		for _, inner := range d.ids() {
			all = append(all, supplier{Provided: inner, enabled: p.Enabled, nested: true, clientOnly: p.ClientOnly || d.ClientOnly})
		}
	}
	return all
}

// checker finds the problems of one jar among the others.
type checker struct {
	Plugin
	suppliers map[string][]supplier
}

func (c *checker) report(kind ProblemKind, other, format string, values ...any) {
	c.Problems = append(c.Problems, Problem{Kind: kind, Needs: other, Text: fmt.Sprintf(format, values...)})
}

// findProblems judges the jars as the next start will find them.
func (l List) findProblems() {
	suppliers, files := map[string][]supplier{}, map[string][]string{}
	identity := func(p Plugin) string { return path.Join(path.Dir(p.File), p.ID) }
	for _, p := range l {
		for _, s := range p.suppliers() {
			suppliers[key(s.ID)] = append(suppliers[key(s.ID)], s)
		}
		if p.Enabled && p.ID != "" {
			files[identity(p)] = append(files[identity(p)], p.File)
		}
	}
	for i, p := range l {
		c := checker{p.AtNextStart(), suppliers}
		c.Problems = nil
		if c.checkKind() && c.Enabled && !c.ClientOnly {
			if same := files[identity(p)]; len(same) > 1 {
				c.report(InstalledTwice, "", "it is installed more than once: %s", strings.Join(same, ", "))
			}
			c.checkServer()
			if !c.overridden[c.ID] {
				c.checkDependencies()
			}
		}
		l[i].Problems = c.Problems
	}
}

// checkKind reports whether the server's loader will look at the jar at all.
func (c *checker) checkKind() bool {
	folder := path.Dir(c.File)
	// These mods make one loader take another's.
	bridged := c.IsMod() && slices.ContainsFunc([]string{"connector", "connectormod", "kilt"}, func(id string) bool { return len(c.enabled(id)) > 0 })
	switch {
	case c.hasUnreadForm && c.IsMod() && c.server.Loader != Fabric && c.server.Loader != Quilt:
	case c.err != nil:
		c.report(Unreadable, "", "%v", c.err)
	case c.Loader == "":
	case c.Loader.folder() != folder:
		c.report(WrongFolder, "", "it is made for %s and does not belong in %s/", c.Loader, folder)
	case c.takes(folder, c.Loader):
		return true
	case !bridged:
		c.report(WrongLoader, "", "it is made for %s, and this server loads %s for %s", c.Loader, folder, c.loaderFor(folder))
	}
	return false
}

func (c *checker) checkServer() {
	// Servers before 1.13 do not read api-version, so the plugins that support them name a later one.
	if !c.IsMod() && c.server.isBefore(c.Game) && !c.server.isBefore("1.13") {
		c.report(WrongRelease, "", "it is built for Minecraft %s or later, and this server runs %s", c.Game, c.server.Release)
	}
	if c.server.Flavour == "Folia" && !c.IsMod() && !c.Folia {
		c.report(WrongLoader, "", "it is not marked as made for Folia, which therefore does not load it")
	}
	if c.server.Java > 0 && c.Java > c.server.Java {
		c.report(WrongJava, "", "it is compiled for Java %d, and this server runs on Java %d", c.Java, c.server.Java)
	}
}

func (c *checker) enabled(id string) []supplier {
	return slices.DeleteFunc(slices.Clone(c.suppliers[key(id)]), func(s supplier) bool { return !s.enabled })
}

func (c *checker) checkDependencies() {
	for _, need := range c.Needs {
		switch {
		case IsBuiltIn(need.ID) || len(c.enabled(need.ID)) > 0:
		case len(c.suppliers[key(need.ID)]) > 0:
			c.report(UnmetNeed, need.ID, "it needs %s, which is disabled", need.ID)
		default:
			c.report(UnmetNeed, need.ID, "it needs %s, which is missing", need.ID)
		}
	}
	for _, need := range slices.Concat(c.Limits, c.Needs) {
		if IsBuiltIn(need.ID) {
			c.checkBuiltIn(need)
			continue
		}
		// Of several copies packed into other jars, the loader picks one that fits.
		there := c.enabled(need.ID)
		fits := func(s supplier) bool { return s.clientOnly || need.Range.Contains(s.Version) != versions.No }
		if len(there) > 0 && !slices.ContainsFunc(there, fits) {
			c.report(WrongVersion, need.ID, "it needs %s, and %s is installed", need, there[0].Version)
		}
	}
	for _, rival := range c.Breaks {
		there := slices.DeleteFunc(c.enabled(rival.ID), func(s supplier) bool { return s.clientOnly })
		harmless := func(s supplier) bool { return rival.Range.Contains(s.Version) != versions.Yes }
		// The loader may leave out a copy that is packed into another jar.
		if i := slices.IndexFunc(there, func(s supplier) bool { return !s.nested }); i >= 0 && !slices.ContainsFunc(there, harmless) && rival.ID != c.ID {
			c.report(Conflict, rival.ID, "it cannot be loaded together with %s, and %s is installed", rival, cmp.Or(there[i].Version, "that"))
		}
	}
}

func (c *checker) checkBuiltIn(need Dependency) {
	have := c.server.versionsOf(need.ID)
	switch {
	case slices.ContainsFunc(have, func(version string) bool { return need.Range.Contains(version) != versions.No }):
	case need.ID == "minecraft":
		c.report(WrongRelease, "", "it needs Minecraft %s, and this server runs %s", need.Range, have[0])
	case need.ID != "java":
		c.report(WrongLoaderVersion, "", "it needs %s, and this server has %s", need, have[0])
	case !slices.ContainsFunc(c.Problems, func(p Problem) bool { return p.Kind == WrongJava }):
		c.report(WrongJava, "", "it needs Java %s, and this server runs on Java %s", need.Range, have[0])
	}
}
