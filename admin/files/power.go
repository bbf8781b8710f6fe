package files

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/worlds"
)

const needsUnsafe = "; only a profile with fs_write: {unsafeWrites: true} may change it"

// powerOf returns the power that a file gives whoever can write it, or "" for plain text and settings.
func powerOf(name string) string {
	switch {
	case matches(name, "**/ops.{json,txt}", "{whitelist,usercache,usernamecache}.json", "white-list.txt", "banned-*",
		"{permissions,wepif}.yml", "**/*{permission,perms,groupmanager,powerranks,ftbranks,player_roles,player-roles}*", "config/roles.json"):
		return "decides who is an operator or may join"
	case matches(name, "{plugins,config,mods}/{authme,nlogin,librelogin,loginsecurity,fastlogin,openlogin,easyauth,bungeeguard,floodgate,geyser}*",
		"config/{fabricproxy,proxy-compatible-forge,pcf,neoforwarding}*", "{paper.yml,velocity.toml}"):
		return "decides who a player is taken to be"
	case matches(name, "commands.yml", "allowed_symlinks.txt",
		"**/{*datapacks,global_packs,openloader,paxi,kubejs,scripts,ftbquests}", "plugins/{skript,denizen,commandhelper,plugman}*"):
		return "can hold stored commands or scripts"
	case matches(name, "{mods,coremods,libraries,versions,cache,bundler}", "plugins/update", "**/.*",
		"**/{jre,jdk,java,runtime}{,[-_0-9]*}/{bin,conf,lib}", "**/log4j*", "*launch*.properties",
		"*{args,argv,flags,jvm,java,options,variables}*.txt", "settings.cfg", "server-setup-config.yaml", "**/{*compose*.y*ml,package.json}"):
		return "decides what code the server runs"
	case matches(name, "{config,defaultconfigs,**/serverconfig}/**/*.snbt") && hasExtension(name, "snbt"):
		return "" // Elsewhere SNBT is a structure or a kit, which can hold command blocks.
	case !hasExtension(name, "txt", "md", "csv", "yml", "yaml", "json", "json5", "jsonc", "toml", "properties", "conf", "cfg", "ini", "hocon", "lang"):
		return "is not a plain text or settings file"
	}
	return ""
}

// checkPath refuses a file that the profile may not change whatever the content. names are all that lead to it.
func (v View) checkPath(place *folder.Place, names []string) error {
	for _, name := range names {
		switch {
		case matches(name, "eula.txt"):
			return refuse("only the owner can accept the EULA, with mcsteward run --accept-eula")
		case isLog(name):
			return refuse("%s is a log, which no tool changes", name)
		case v.isWorldData(name) && v.store.serverRuns():
			return refuse("%s is world data, which the running server would overwrite; stop the server first", name)
		case !v.rules.UnsafeWrites && powerOf(name) != "":
			return refuse("%s %s%s", name, powerOf(name), needsUnsafe)
		}
	}
	if !v.rules.UnsafeWrites && v.isReadByScript(names) {
		return refuse("%s is read by a start script%s", place.Given, needsUnsafe)
	}
	if place.Info != nil && place.Info.Mode()&0o222 == 0 {
		return refuse("%s is marked read-only", place.Given)
	}
	return nil
}

func (v View) isWorldData(name string) bool {
	found, _ := worlds.Find(v.store.folder) // With a broken server.properties, level.dat still tells.
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		level, err := v.store.folder.Stat(dir + "/level.dat")
		if err == nil && !level.IsDir() || slices.ContainsFunc(found, func(w worlds.World) bool { return strings.EqualFold(w.Name, dir) }) {
			// The server only reads these.
			return !matches(name[len(dir)+1:], "datapacks", "serverconfig", "**/paper-world.yml")
		}
	}
	return false
}

// namesOf returns the names by which the server may reach a file: ops.json may be a link to shared/list.txt.
func (v View) namesOf(place *folder.Place) []string {
	names := []string{place.Given, place.Path}
	dirs := []string{".", "config", "plugins"}
	found, _ := worlds.Find(v.store.folder) // Without it, only links inside worlds are missed.
	for _, world := range found {
		dirs = append(dirs, world.Name, world.Name+"/datapacks")
	}
	for _, dir := range dirs {
		entries, _ := v.store.folder.ReadDir(dir) // Not every server has these folders.
		for _, entry := range entries {
			if entry.Type()&fs.ModeSymlink == 0 {
				continue
			}
			link, err := v.store.folder.Locate(path.Join(dir, entry.Name()))
			if err != nil {
				continue
			}
			link.Close()
			if rest, ok := strings.CutPrefix(folder.Fold(place.Path)+"/", folder.Fold(link.Path)+"/"); ok {
				names = append(names, path.Join(link.Given, rest))
			}
		}
	}
	return slices.Compact(names)
}

// scriptInput finds the files that a shell or Java takes as code or arguments.
var scriptInput = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)(?:@|(?:^|[\s;])(?:source|\.)\s+|(?:\$\(|` + "`" + `)\s*(?:cat\s|<)\s*|[fF]ile=)["']?([^\s"');` + "`" + `]+)`)
})

func (v View) isReadByScript(names []string) bool {
	entries, _ := v.store.folder.ReadDir(".") // If it cannot be listed, it cannot be written either.
	for _, entry := range entries {
		if !hasExtension(entry.Name(), "sh", "bat", "cmd", "command", "ps1") && entry.Name() != "user_jvm_args.txt" {
			continue
		}
		script, _ := v.store.folder.ReadFile(entry.Name(), 1<<20) // What we cannot read, we cannot start.
		for _, match := range scriptInput().FindAllStringSubmatch(string(script), -1) {
			input := path.Base(strings.ReplaceAll(match[1], `\`, "/"))
			if slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(path.Base(name), input) }) {
				return true
			}
		}
	}
	return false
}
