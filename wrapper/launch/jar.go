package launch

import (
	"archive/zip"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/internal/affix"
	"github.com/mcsteward/mcsteward/internal/properties"
)

// maxEntryBytes bounds what is read of a file in a jar, and of a script.
const maxEntryBytes = 1 << 20

// jarRank orders jars by how surely they are the one to start.
type jarRank int

const (
	notAServer jarRank = iota
	// damaged has a server's name only. It is started for want of a better one, so
	// that Java says what is wrong with it while the endpoint is up.
	damaged
	maybeAServer
	gameServer
	// modLoader outranks the game's jar, which lies beside it for it to load.
	modLoader
)

type jar struct {
	name string
	rank jarRank
	java int
}

func (j jar) server(dir string) server {
	java := j.java
	if j.rank == modLoader {
		game, _ := readJar(dir, fabricGameJar(dir)) // A missing file gives no release, which changes nothing.
		java = max(java, game.java)
	}
	return server{args: []string{"-jar", j.name}, java: java}
}

// bestJars returns the folder's jars of the highest rank, at least one.
func bestJars(dir string) ([]jar, error) {
	if _, err := os.Stat(dir); err != nil {
		return nil, err
	}
	var jars []jar
	var problem error
	for _, name := range glob(dir, "*.[jJ][aA][rR]") {
		jar, err := readJar(dir, name)
		if err == nil && jar.rank == notAServer {
			err = fmt.Errorf("%s is not a server; if it is an installer, run it first", name)
		}
		if err != nil {
			problem = cmp.Or(problem, err)
			continue
		}
		jars = append(jars, jar)
	}
	if len(jars) == 0 {
		return nil, cmp.Or(problem, ErrNoServer)
	}
	best := slices.MaxFunc(jars, func(a, b jar) int { return cmp.Compare(a.rank, b.rank) }).rank
	return slices.DeleteFunc(jars, func(j jar) bool { return j.rank < best }), nil
}

func readJar(dir, name string) (jar, error) {
	path := inFolder(dir, name)
	if info, err := os.Stat(path); err != nil {
		return jar{}, err
	} else if !info.Mode().IsRegular() {
		return jar{}, fmt.Errorf("%s is not a file", name)
	}
	archive, err := zip.OpenReader(path)
	if errors.Is(err, zip.ErrFormat) {
		return jar{name: name, rank: rankOf(name, "")}, nil
	} else if err != nil {
		return jar{}, err
	}
	defer archive.Close()
	mainClass := manifestMainClass(string(readEntry(archive, "META-INF/MANIFEST.MF")))
	return jar{name: name, rank: rankOf(name, mainClass), java: javaForJar(archive, mainClass)}, nil
}

// readEntry returns nothing for an entry that is missing or damaged.
func readEntry(archive fs.FS, name string) []byte {
	file, err := archive.Open(name)
	if err != nil {
		return nil
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, maxEntryBytes))
	return data
}

func manifestMainClass(manifest string) string {
	unfolded := strings.ReplaceAll(strings.ReplaceAll(manifest, "\r\n", "\n"), "\n ", "")
	for line := range strings.Lines(unfolded) {
		if class, ok := strings.CutPrefix(line, "Main-Class:"); ok {
			return strings.TrimSpace(class)
		}
	}
	return ""
}

func rankOf(name, mainClass string) jarRank {
	within := func(packages ...string) bool { return affix.HasPrefix(mainClass, packages...) }
	switch {
	case within("net.fabricmc.installer.ServerLauncher", "net.fabricmc.loader.", "org.quiltmc.loader."):
		return modLoader
	case within("net.minecraft.bundler.", "net.minecraft.server.", "io.papermc.paperclip.", "org.bukkit.craftbukkit.",
		"com.velocitypowered.proxy.", "net.md_5.bungee."):
		return gameServer
	case within("org.spigotmc.builder."), strings.Contains(strings.ToLower(name+mainClass), "installer"):
		return notAServer
	case mainClass != "":
		return maybeAServer
	case regexp.MustCompile(`(?i)server|minecraft|paper|spigot|purpur|folia|forge|velocity|bungee|waterfall`).MatchString(name):
		return damaged
	}
	return notAServer
}

// javaForJar tries each place in which a flavour names its release.
func javaForJar(archive fs.FS, mainClass string) int {
	var game struct {
		Java int `json:"java_version"`
	}
	if json.Unmarshal(readEntry(archive, "version.json"), &game) == nil && game.Java > 0 {
		return game.Java
	}
	fabric, _ := properties.Parse("install.properties", readEntry(archive, "install.properties"))
	java := JavaForRelease(fabric.String("game-version", ""))
	if bundled := regexp.MustCompile(`-(\d+\.[\d.]+)[^/\s]*\.jar`).FindSubmatch(readEntry(archive, "META-INF/versions.list")); bundled != nil {
		java = max(java, JavaForRelease(string(bundled[1])))
	}
	const versionOffset, versionOfJava0 = 6, 44
	if class := readEntry(archive, strings.ReplaceAll(mainClass, ".", "/")+".class"); len(class) >= versionOffset+2 {
		java = max(java, int(binary.BigEndian.Uint16(class[versionOffset:]))-versionOfJava0)
	}
	return java
}

// JavaForRelease returns the Java that a release of the game, such as "1.21.4", needs; 0 if unknown.
func JavaForRelease(release string) int {
	release, _, _ = strings.Cut(release, "-")
	number := ReleaseNumber(release)
	if number == nil {
		return 0
	}
	switch from := func(first ...int) bool { return slices.Compare(number, first) >= 0 }; {
	case from(26):
		return 25
	case from(1, 20, 5):
		return 21
	case from(1, 18):
		return 17
	case from(1, 17):
		return 16
	}
	return 8
}

// glob returns the slash-separated names below dir that match, whatever dir's own name holds.
func glob(dir, pattern string) []string {
	names, _ := fs.Glob(os.DirFS(dir), pattern) // Our patterns are well formed.
	return slices.DeleteFunc(names, func(name string) bool { return strings.HasPrefix(name, ".") })
}
