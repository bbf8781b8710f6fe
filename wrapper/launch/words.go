package launch

import (
	"path/filepath"
	"slices"
	"strings"
)

// IsShell reports whether program, a name or a path, is a POSIX shell.
func IsShell(program string) bool {
	return slices.Contains([]string{"sh", "bash", "dash", "ash", "ksh", "mksh", "zsh"}, filepath.Base(program))
}

// idleCommands leave nothing behind, so a script loses nothing if it is ended among them.
var idleCommands = strings.Fields(": [ true false test echo printf read sleep wait clear tput date seq tee cd pwd dirname basename " +
	"set unset shift exit return break continue")

// runners run a command that their arguments give.
var runners = strings.Fields("exec eval command env sudo su runuser nice ionice taskset stdbuf time timeout nohup setsid screen tmux")

func isJava(word string) bool {
	return slices.Contains([]string{"java", "java.exe", "javaw", "javaw.exe"}, strings.ToLower(word[strings.LastIndexAny(word, `/\`)+1:]))
}

// isLaunch reports whether a command has Java run a program, as "java -version" does not.
func isLaunch(words []string) bool {
	return slices.Contains(words[1:], "-jar") || (isJava(words[0]) || strings.Contains(words[0], unknown)) && slices.ContainsFunc(words[1:], func(word string) bool {
		return strings.HasPrefix(word, "@") || word == "-cp" || strings.HasSuffix(word, "nogui")
	})
}

// isManager reports whether a command has another program, or us, run the server.
func isManager(words []string) bool {
	if len(words) < 2 {
		return false
	}
	switch strings.TrimSuffix(strings.ToLower(words[0][strings.LastIndexAny(words[0], `/\`)+1:]), ".exe") {
	case "mcsteward":
		return words[1] == "run" || words[1] == "attach"
	case "docker":
		return words[1] == "compose" || words[1] == "run" || words[1] == "start"
	case "systemctl", "docker-compose":
		return true
	}
	return false
}
