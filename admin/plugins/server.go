package plugins

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"
)

// Server is what plugins and mods are checked against. What is unknown is empty, and is not checked.
type Server struct {
	// Flavour is the server's own name, such as "Purpur" or "vanilla".
	Flavour string
	// Loader is Paper for its forks too, and empty for vanilla.
	Loader Loader
	// LoaderVersion is that of a mod loader.
	LoaderVersion string
	Release       string
	Java          int
}

// ServerOf describes a server by the flavour and build that it announces.
func ServerOf(flavour, build, release string) Server {
	s := Server{Flavour: flavour, Release: release}
	switch flavour {
	case "Fabric", "Quilt", "Forge", "NeoForge":
		s.Loader, s.LoaderVersion = Loader(flavour), build
	case "Spigot", "CraftBukkit":
		s.Loader = Bukkit
	case "Velocity":
		s.Loader = Velocity
	case "BungeeCord", "Waterfall":
		s.Loader = BungeeCord
	case "", "vanilla":
	default:
		if !strings.Contains(flavour, " ") { // Paper's forks announce a name of their own, in one word.
			s.Loader = Paper
		}
	}
	return s
}

// String is such as "Fabric 0.18.4, release 26.1, Java 25".
func (s Server) String() string {
	var parts []string
	if s.Flavour != "" {
		parts = append(parts, strings.TrimSpace(s.Flavour+" "+s.LoaderVersion))
	}
	if s.Release != "" {
		parts = append(parts, "release "+s.Release)
	}
	if s.Java > 0 {
		parts = append(parts, fmt.Sprint("Java ", s.Java))
	}
	return oneLine(fmt.Sprintf("%.160s", strings.Join(parts, ", ")))
}

// Folder is where the server's loader looks for jars.
func (s Server) Folder() string { return s.Loader.folder() }

// Server describes the server as far as it is known.
func (in *Installed) Server(ctx context.Context) Server {
	var server Server
	if in.Identify != nil {
		server = in.Identify(ctx)
	}
	if server.Loader == "" || server.Release == "" {
		if forge, ok := in.installedForge(); ok && (server.Flavour == "" || server.Loader == forge.Loader) {
			forge.Java = server.Java
			return forge
		}
	}
	return server
}

// installedForge reads the arguments that the installer wrote, since Forge names itself only after its mods have loaded.
func (in *Installed) installedForge() (Server, bool) {
	found, _ := fs.Glob(in.dir.FS(), "libraries/net/*forge*/*forge/*/unix_args.txt") // The pattern is well formed.
	if len(found) != 1 {
		return Server{}, false
	}
	text := in.settings(found[0])
	loader := regexp.MustCompile(`--fml\.(?:forge|neoForge)Version\s+(\S+)`).FindSubmatch(text)
	game := regexp.MustCompile(`--fml\.mcVersion\s+(\S+)`).FindSubmatch(text)
	if loader == nil || game == nil {
		return Server{}, false
	}
	flavour := Forge
	if strings.Contains(found[0], "neoforged") {
		flavour = NeoForge
	}
	return ServerOf(string(flavour), string(loader[1]), string(game[1])), true
}

// settings returns nothing for a file that cannot be read, whose defaults then hold.
func (in *Installed) settings(name string) []byte {
	data, _ := in.dir.ReadFile(name, maxDescriptorBytes)
	return data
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

// updateFolder is where, below plugins/, a Bukkit server looks for jars to swap in at its start. It is "" if nowhere.
func (in *Installed) updateFolder() string {
	var file struct {
		Settings struct {
			Folder *string `yaml:"update-folder"`
		}
	}
	if yaml.Unmarshal(in.settings("bukkit.yml"), &file) != nil || file.Settings.Folder == nil {
		return "update"
	}
	return *file.Settings.Folder
}

// overriddenMods are those whose dependencies the owner has told the loader to change.
func (in *Installed) overriddenMods() map[string]bool {
	var fabric struct{ Overrides map[string]json.RawMessage }
	var neoForge struct{ DependencyOverrides map[string][]string }
	// A file that the loader cannot read overrides nothing.
	_ = json.Unmarshal(in.settings("config/fabric_loader_dependencies.json"), &fabric)
	_ = toml.Unmarshal(in.settings("config/fml.toml"), &neoForge)
	ids := map[string]bool{}
	for id := range fabric.Overrides {
		ids[id] = true
	}
	for id := range neoForge.DependencyOverrides {
		ids[id] = true
	}
	return ids
}
