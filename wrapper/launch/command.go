// Package launch works out how to start the server in a folder: which jar or
// script, on which Java, with which flags. It only ever reads the folder.
package launch

import (
	"cmp"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/net/http/httpproxy"
)

// Command starts a server.
type Command struct {
	// Args is the program and its arguments. A relative path is from the server's folder.
	Args []string
	// Java, if set, is the program that a start script should find as "java".
	Java string
	// Loop says whether a start script may start the server again by itself.
	Loop Loop
}

// Loop is what a start script does once the server has ended, as far as reading it shows.
type Loop int

// The kinds of loop.
const (
	NoLoop Loop = iota
	// BareLoop may start the server again, and otherwise only prints and waits.
	BareLoop
	// WorkingLoop may start the server again, and does other work too, such as a backup.
	WorkingLoop
)

// String shows the command briefly, leaving out the JVM's tuning flags and any
// properties, which may hold secrets.
func (c Command) String() string {
	return strings.Join(slices.DeleteFunc(slices.Clone(c.Args), func(arg string) bool {
		return strings.HasPrefix(arg, "-XX:") || strings.HasPrefix(arg, "-D")
	}), " ")
}

// JavaProgram returns the java that the server runs on, as far as that can be seen.
func (c Command) JavaProgram() string {
	if len(c.Args) > 0 && strings.TrimSuffix(filepath.Base(c.Args[0]), ".exe") == "java" {
		return c.Args[0]
	}
	return cmp.Or(c.Java, "java")
}

// consoleProperties make a JVM write UTF-8 in any locale, and leave out the
// prompt and colours that we would only remove again.
const consoleProperties = "-Dstdout.encoding=UTF-8 -Dstderr.encoding=UTF-8 -Dstdin.encoding=UTF-8 " +
	"-Dsun.stdout.encoding=UTF-8 -Dsun.stderr.encoding=UTF-8 " +
	"-Dterminal.jline=false -Dterminal.ansi=false " + // Paper and NeoForge
	"-Djline.terminal=jline.UnsupportedTerminal" // Spigot

// Exec prepares the command to run in dir, with extra JVM system properties.
func (c Command) Exec(dir string, properties map[string]string) *exec.Cmd {
	command := exec.Command(c.Args[0], c.Args[1:]...)
	command.Dir = dir
	// Of repeated options the last counts: the owner's outrank our defaults, but not properties.
	options := slices.Concat([]string{consoleProperties}, proxyOptions(httpproxy.FromEnvironment()), []string{os.Getenv("JDK_JAVA_OPTIONS")})
	if runtime.GOOS != "windows" { // There, an old server's plugins have saved their files in a code page.
		options = slices.Insert(options, 0, "-Dfile.encoding=UTF-8")
	}
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		options = append(options, quoteOption("-D"+name+"="+properties[name]))
	}
	command.Env = append(slices.DeleteFunc(command.Environ(), isPrivateVariable), "JDK_JAVA_OPTIONS="+strings.Join(options, " "))
	usual, _ := exec.LookPath("java") // If there is none, the choice goes on the PATH.
	if bin := filepath.Dir(c.Java); filepath.IsAbs(c.Java) && c.Java != usual {
		command.Env = append(command.Env, "JAVA_HOME="+filepath.Dir(bin), "PATH="+bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
	}
	return command
}

// isPrivateVariable picks the variables that are kept from the server and its plugins.
func isPrivateVariable(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	return slices.Contains([]string{"MCSTEWARD_TOKEN", "NOTIFY_SOCKET", "WATCHDOG_PID", "WATCHDOG_USEC"}, name)
}

// quoteOption keeps option in one piece. The launcher knows quotes of both kinds, and no escapes.
func quoteOption(option string) string {
	if !strings.ContainsAny(option, " \t\r\n\f\v'\"") {
		return option
	}
	return `"` + strings.ReplaceAll(option, `"`, `"'"'"`) + `"`
}
