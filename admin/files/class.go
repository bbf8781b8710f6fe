package files

import (
	"path"
	"strings"

	"github.com/mcsteward/mcsteward/admin/authplugins"
	"github.com/mcsteward/mcsteward/admin/folder"
)

// protection is what it takes to change a file without unsafeWrites. Later ones are stricter.
type protection int

const (
	// unprotected files are notes, the game's statistics, and the server's own settings, whose keys have their own rules.
	unprotected protection = iota
	// literalsOnly is for a third party's files: numbers and booleans may change, and the rest needs approval.
	literalsOnly
	approvalOnly
	unsafeOnly
)

// A class is a file's protection and, for the two strictest, a sentence that gives the reason.
type class struct {
	protection protection
	reason     string
}

// classOf judges a file by its name. Whatever is not known to be the server's or the owner's counts as
// a third party's, since a plugin or mod can keep its files anywhere. isModded tells that the server has mods.
func classOf(name string, isModded bool) class {
	inAddOn := isInAddOnFolder(name)
	isLauncher := isScript(name) || matches(name, "**/{*compose*.y*ml,package.json}")
	switch {
	case matches(name, "commands.yml", "allowed_symlinks.txt"):
		return class{unsafeOnly, name + " can make the server run other commands"}
	case isServerList(name), !inAddOn && matches(name, "**/ops.{json,txt}"):
		return class{unsafeOnly, name + " decides who is an operator or may join"}
	case matches(name, "{paper.yml,velocity.toml}"):
		return class{unsafeOnly, name + " decides who a player is taken to be"}
	case isProgram(name), isLauncher && !matches(name, "{plugins,config,mods}/*/*"), matches(name, "{coremods,libraries,versions,cache,bundler}", "plugins/update", "**/.*",
		"**/{jre,jdk,java,runtime}{,[-_0-9]*}/{bin,conf,lib}", "**/log4j*", "*launch*.properties",
		"*{args,argv,flags,jvm,java,options,variables}*.txt", "settings.cfg", "server-setup-config.yaml"):
		return class{unsafeOnly, name + " decides what code the server runs"}
	}
	for part := range strings.SplitSeq(name, "/") {
		if role := authplugins.Role(part); role != "" && (inAddOn || !isNote(name, isModded)) {
			return class{approvalOnly, part + " " + role}
		}
	}
	_, hasKeyRules := keyRulesOf(name)
	switch {
	case matches(name, "**/ops.{json,txt}"):
		return class{approvalOnly, name + " may decide who is an operator"}
	case matches(name, scriptFolders, "plugins/{skript,denizen,commandhelper,plugman}*"):
		return class{approvalOnly, name + " can hold stored commands or scripts"}
	case !isSettingsOrText(name) && inAddOn:
		return class{approvalOnly, name + " is a plugin's or mod's file, and not one of settings"}
	case !isSettingsOrText(name):
		return class{unsafeOnly, name + " is not a plain text or settings file"}
	case hasKeyRules, isPaperWorld(name), isNote(name, isModded), !inAddOn && isGameRecord(name):
		return class{protection: unprotected}
	}
	return class{protection: literalsOnly}
}

const scriptFolders = "**/{*datapacks,global_packs,openloader,paxi,kubejs,ftbquests,scripts}"

// isInAddOnFolder reports whether name is where plugins, mods and data packs are known to keep their files.
func isInAddOnFolder(name string) bool {
	return matches(name, "{plugins,config,defaultconfigs,mods}/*", "**/serverconfig/*", scriptFolders)
}

// isServerList reports whether name is one of the server's lists of players, permissions or aliases, which it makes anew if one is missing.
func isServerList(name string) bool {
	return matches(name, "{ops,whitelist,usercache,usernamecache}.json", "{ops,white-list}.txt", "banned-*", "{permissions,wepif,commands}.yml")
}

func isProgram(name string) bool {
	return hasExtension(strings.TrimSuffix(name, ".disabled"), "jar", "class", "so", "dll", "dylib", "exe") || matches(name, "mods/*.zip")
}

func isScript(name string) bool { return hasExtension(name, "sh", "bat", "cmd", "command", "ps1") }

func isSettingsOrText(name string) bool {
	// Outside the folders for settings, SNBT is a structure or a kit, which can hold command blocks.
	return hasExtension(name, "txt", "md", "csv", "yml", "yaml", "json", "json5", "jsonc", "toml", "properties", "conf", "cfg", "ini", "hocon", "lang") ||
		hasExtension(name, "snbt") && matches(name, "{config,defaultconfigs,**/serverconfig}")
}

func isPaperWorld(name string) bool {
	name = folder.Fold(name)
	return name == "config/paper-world-defaults.yml" || path.Base(name) == "paper-world.yml" && !isInAddOnFolder(name)
}

func isGameRecord(name string) bool {
	return hasExtension(name, "json") && matches(name, "*/{,players/}{stats,advancements}/*")
}

// isNote reports whether name is text that only people read. Plugins keep to their folders, but mods also
// read text files at the top of the server folder.
func isNote(name string, isModded bool) bool {
	if !hasExtension(name, "txt", "md", "csv") {
		return false
	}
	isAtTop := !strings.Contains(name, "/")
	return matches(name, "notes") || isAtTop && (!isModded || matches(name, "*.md", "{notes,todo,readme}*"))
}
