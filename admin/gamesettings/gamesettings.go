// Package gamesettings knows where a command or a key of server.properties does
// less than it seems to on a given server, and what does the rest.
package gamesettings

import (
	"slices"
	"strconv"
	"strings"
)

// Server is the software that the settings are meant for. What is unknown is empty.
type Server struct {
	// Flavour is "vanilla", "Paper", "Fabric" and so on.
	Flavour string
	// Release is such as "1.21.11" or "26.1 Snapshot 1".
	Release string
	// Bukkit tells that it is Spigot, Paper or a fork of those, which keep settings for each world.
	Bukkit bool
}

// Caveat says how a change falls short.
type Caveat struct {
	// Effect is a sentence on what the change does and does not do.
	Effect string
	// Commands, if any, are console commands that do the rest.
	Commands []string
}

func (c Caveat) String() string {
	if len(c.Commands) == 0 {
		return c.Effect
	}
	return c.Effect + "\n  " + strings.Join(c.Commands, "\n  ")
}

// isPaper is true also of Paper's forks.
func (s Server) isPaper() bool {
	return s.Bukkit && s.Flavour != "Spigot" && s.Flavour != "CraftBukkit"
}

// compare orders the release against another. It reports false if the release is unknown.
func (s Server) compare(other ...int) (order int, known bool) {
	release, _, _ := strings.Cut(strings.ReplaceAll(s.Release, "-", " "), " ")
	var parts []int
	for part := range strings.SplitSeq(release, ".") {
		n, err := strconv.Atoi(part)
		if err != nil {
			return 0, false
		}
		parts = append(parts, n)
	}
	return slices.Compare(parts, other), true
}

func (s Server) from(release ...int) bool {
	order, known := s.compare(release...)
	return known && order >= 0
}

func (s Server) before(release ...int) bool {
	order, known := s.compare(release...)
	return known && order < 0
}

// otherDimensions are the game's own besides the overworld, where the console's commands run.
var otherDimensions = []string{"minecraft:the_nether", "minecraft:the_end"}

func inDimensions(command string, dimensions []string) (commands []string) {
	for _, dimension := range dimensions {
		commands = append(commands, "execute in "+dimension+" run "+command)
	}
	return commands
}

// everywhere returns the commands that apply one command to all of the game's dimensions.
func (s Server) everywhere(command string) []string {
	if !s.Bukkit {
		return []string{command}
	}
	return append([]string{command}, inDimensions(command, otherDimensions)...)
}
