// Package plugins reads the plugins and mods in a server folder from their jars,
// and sets them aside or brings them back.
package plugins

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/admin/plugins/versions"
	"github.com/mcsteward/mcsteward/internal/textfile"
)

// Loader is what a jar is made for.
type Loader string

// The loaders.
const (
	Paper      Loader = "Paper"
	Bukkit     Loader = "Bukkit"
	Fabric     Loader = "Fabric"
	Quilt      Loader = "Quilt"
	NeoForge   Loader = "NeoForge"
	Forge      Loader = "Forge"
	Velocity   Loader = "Velocity"
	BungeeCord Loader = "BungeeCord"
)

// Descriptor is what a jar says of itself to one loader.
type Descriptor struct {
	Loader Loader
	// ID is what others depend on. For a plugin it is the name.
	ID, Name, Version string
	// Game is the API version of a plugin, or the releases that a mod accepts.
	Game string
	// ClientOnly tells that a server does not load it.
	ClientOnly bool
	// Java is the release that its code is compiled for; 0 if unknown.
	Java int
	// Folia tells a plugin that is marked as made for that server.
	Folia bool
	Needs []Dependency
	// Optional are the ids that it works with if they are there.
	Optional []string
	// Limits bound the versions of what it does not bring about: the game, and optional mods.
	Limits []Dependency
	// Breaks are the mods that it cannot be loaded with.
	Breaks []Dependency
	// Provides are other ids that it answers to.
	Provides []Provided

	// mainClass is the Java class at which the server enters it, if the descriptor names one.
	mainClass string
}

// Dependency is another plugin or mod, in a range of versions.
type Dependency struct {
	ID    string
	Range versions.Range
}

func (d Dependency) String() string { return strings.TrimSpace(d.ID + " " + d.Range.String()) }

// Provided is an id that a jar answers to. Version is "" if it is unknown.
type Provided struct{ ID, Version string }

func (d Descriptor) ids() []Provided {
	all := append([]Provided{{d.ID, d.Version}}, d.Provides...)
	for i, one := range all {
		// A build tool should have filled the first in, and NeoForge lets the second pass for any version.
		if strings.Contains(one.Version, "${") || one.Version == "0.0NONE" {
			all[i].Version = ""
		}
	}
	return all
}

func (d Descriptor) answersTo(id string) bool {
	return slices.ContainsFunc(d.ids(), func(one Provided) bool { return one.ID == id })
}

// contents is what a jar holds. It is immutable.
type contents struct {
	// descriptors has one for each loader that the jar supports.
	descriptors []Descriptor
	// asBungee is plugin.yml as BungeeCord reads it where there is no bungee.yml. It has no ID if there is none.
	asBungee Descriptor
	// nested are the mods packed inside.
	nested []Descriptor
	// names has its packages, in Java's spelling, and its mixin configurations.
	names map[string]bool
	// hasUnreadForm tells a jar with no descriptor that Forge or NeoForge loads all the same.
	hasUnreadForm bool
	err           error
}

const (
	maxDescriptorBytes = 1 << 20
	// maxNestedBytes bounds all the jars inside one, which are unpacked in memory.
	maxNestedBytes = 128 << 20
	maxNesting     = 3
)

// jarReader reads one jar and those inside it.
type jarReader struct {
	contents
	nestedBytes uint64
}

func readJar(file io.ReaderAt, size int64) contents {
	jar, err := zip.NewReader(file, size)
	if jar == nil {
		return contents{err: fmt.Errorf("it is not a whole jar, perhaps a broken download (%w)", err)}
	}
	r := jarReader{contents: contents{names: map[string]bool{}}}
	r.descriptors, r.err = r.read(jar, 0)
	if len(r.descriptors) > 0 {
		r.err = nil
	} else if r.err == nil && len(r.nested) == 0 {
		r.err, r.hasUnreadForm = errors.New("it describes no plugin or mod"), isForgeExtension(jar)
	}
	return r.contents
}

// isForgeExtension tells a library, a language, a patch of the loader, or a mod for a release before 1.13.
func isForgeExtension(jar *zip.Reader) bool {
	isSign := func(entry *zip.File) bool {
		service, isService := strings.CutPrefix(entry.Name, "META-INF/services/")
		return entry.Name == "mcmod.info" ||
			isService && slices.ContainsFunc([]string{"cpw.mods.", "net.minecraftforge.", "net.neoforged."}, func(prefix string) bool { return strings.HasPrefix(service, prefix) })
	}
	return slices.ContainsFunc(jar.File, isSign) ||
		slices.ContainsFunc([]string{"FMLModType", "FMLCorePlugin", "TweakClass"}, func(name string) bool { return manifestValue(jar, name) != "" })
}

func (r *jarReader) read(jar *zip.Reader, depth int) (found []Descriptor, problem error) {
	for _, entry := range jar.File {
		name := entry.Name
		if parse := parserFor(name); parse != nil {
			descriptor, err := readDescriptor(jar, entry, parse)
			if err == nil {
				found = append(found, descriptor)
			} else {
				problem = fmt.Errorf("its %s cannot be read: %w", name, err)
			}
		}
		switch {
		case name == "plugin.yml" && depth == 0:
			r.asBungee, _ = readDescriptor(jar, entry, parserFor("bungee.yml")) // Any problem was noted above.
		case strings.HasSuffix(name, ".class"):
			r.names[strings.ReplaceAll(path.Dir(name), "/", ".")] = true
		case strings.HasSuffix(name, ".json") && strings.Contains(name, "mixin"):
			r.names[name] = true
		case strings.HasSuffix(name, ".jar") && strings.HasPrefix(name, "META-INF/") && depth < maxNesting:
			r.readNested(entry, depth+1)
		}
	}
	return found, problem
}

// readNested skips what it cannot read, which then shows as an unmet dependency.
func (r *jarReader) readNested(entry *zip.File, depth int) {
	data, err := readEntry(entry, maxNestedBytes-r.nestedBytes)
	if err != nil {
		return
	}
	r.nestedBytes += uint64(len(data))
	if jar, _ := zip.NewReader(bytes.NewReader(data), int64(len(data))); jar != nil {
		descriptors, _ := r.read(jar, depth)
		r.nested = append(r.nested, descriptors...)
	}
}

func readDescriptor(jar *zip.Reader, entry *zip.File, parse func(text string) (Descriptor, error)) (Descriptor, error) {
	data, err := readEntry(entry, maxDescriptorBytes)
	if err != nil {
		return Descriptor{}, err
	}
	text, _ := textfile.Decode(data)
	d, err := parse(text)
	if err == nil && d.ID == "" {
		err = errors.New("it gives no name")
	}
	const fromManifest = "${file.jarVersion}"
	if d.Version == fromManifest {
		d.Version = manifestValue(jar, "Implementation-Version")
	}
	for i := range d.Provides {
		if d.Provides[i].Version == fromManifest {
			d.Provides[i].Version = manifestValue(jar, "Implementation-Version")
		}
	}
	d.Name, d.Java = cmp.Or(d.Name, d.ID), compiledFor(jar, d)
	return d, err
}

// compiledFor returns the Java of the main class. Other classes do not count, since a jar may hold
// some for newer servers. Forge names no main class, so one in the mod's own package stands in.
func compiledFor(jar *zip.Reader, d Descriptor) int {
	main, isForge := strings.ReplaceAll(d.mainClass, ".", "/")+".class", d.Loader == Forge || d.Loader == NeoForge
	for _, entry := range jar.File {
		name := entry.Name
		if name != main && (!isForge || path.Ext(name) != ".class" || path.Base(path.Dir(name)) != d.ID || strings.HasPrefix(name, "META-INF/")) {
			continue
		}
		class, err := entry.Open()
		if err != nil {
			return 0
		}
		defer class.Close()
		var header struct {
			Magic        uint32
			Minor, Major uint16
		}
		const versionOfJava0 = 44
		if binary.Read(class, binary.BigEndian, &header) != nil || header.Magic != 0xCAFEBABE {
			return 0
		}
		return max(int(header.Major)-versionOfJava0, 0)
	}
	return 0
}

func manifestValue(jar *zip.Reader, name string) string {
	for _, entry := range jar.File {
		if entry.Name == "META-INF/MANIFEST.MF" {
			data, _ := readEntry(entry, maxDescriptorBytes) // The value stays unknown.
			_, rest, _ := strings.Cut(string(data), name+":")
			value, _, _ := strings.Cut(rest, "\n")
			return strings.Clone(strings.TrimSpace(value))
		}
	}
	return ""
}

// readEntry can trust the stated size, since the zip reader fails on more.
func readEntry(entry *zip.File, limit uint64) ([]byte, error) {
	if entry.UncompressedSize64 > limit {
		return nil, fmt.Errorf("it is over the limit of %d bytes", limit)
	}
	content, err := entry.Open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	return io.ReadAll(content)
}
