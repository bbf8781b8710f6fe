package launch

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/mcsteward/mcsteward/internal/textfile"
)

// ScriptError means that a start script would take the server out of our sight or control.
type ScriptError struct {
	Name string
	// Problem completes a sentence that starts with Name.
	Problem string
	// Instead is the command line for the owner to run.
	Instead string
}

func (e *ScriptError) Error() string {
	return fmt.Sprintf("%s %s. mcsteward keeps the console and restarts the server itself, so run this instead:\n  %s", e.Name, e.Problem, e.Instead)
}

// script is a shell script or batch file.
type script struct {
	name        string
	interpreter []string
	crlf        bool
	outline
}

// outline is what reading a script shows.
type outline struct {
	// launch is the Java command that starts the server, if one is seen, with known variables filled in.
	launch []string
	// callsManager tells that it has systemd, Docker or mcsteward run the server.
	callsManager bool
	// multiplexer is "screen" or "tmux", if it uses one.
	multiplexer string
	background  bool
	loop        Loop
	// endless tells that nothing can end the loop.
	endless bool
}

// findScript finds the script that starts the server, by its customary name or
// else as the only one that starts Java.
func findScript(dir string) (script, bool) {
	names := append(glob(dir, "*.sh"), glob(dir, "*.command")...)
	if runtime.GOOS == "windows" {
		names = append(glob(dir, "*.bat"), glob(dir, "*.cmd")...)
	}
	var found []script
	for _, name := range names {
		if s, ok := readScript(dir, name); ok && !s.callsManager {
			found = append(found, s)
		}
	}
	for _, stem := range []string{"start", "run", "startserver", "start-server", "start_server", "serverstart", "launch"} {
		for _, s := range found {
			if strings.EqualFold(strings.TrimSuffix(s.name, filepath.Ext(s.name)), stem) {
				return s, true
			}
		}
	}
	// A script of another name may install, update or trim the world, and "nogui" marks none of those.
	found = slices.DeleteFunc(found, func(s script) bool {
		return !s.hasNoGUI() || regexp.MustCompile(`(?i)install|update|upgrade|backup|reset|restore|wipe`).MatchString(s.name+strings.Join(s.launch, " "))
	})
	if len(found) == 1 {
		return found[0], true
	}
	return script{}, false
}

// readScript reads the file if it is a script.
func readScript(dir, name string) (script, bool) {
	s, text, ok := loadScript(dir, name)
	switch {
	case !ok:
	case s.isBatch():
		s.outline = readBatch(text)
	case s.isShell():
		s.outline = readShell(dir, name, text)
	case len(s.interpreter) > 0:
		// In fish or csh a plain java command reads the same, though a loop does not.
		s.launch = readShell(dir, name, text).launch
	default:
		ok = false
	}
	return s, ok
}

// loadScript returns the text of a small file, and what its first line and its line ends say.
func loadScript(dir, name string) (s script, text string, ok bool) {
	path := inFolder(dir, name)
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxEntryBytes {
		return script{}, "", false
	}
	data, err := os.ReadFile(path)
	text, _ = textfile.Decode(data)
	s = script{name: name, crlf: bytes.Contains(data, []byte("\r\n"))}
	if shebang, ok := strings.CutPrefix(text, "#!"); ok {
		line, _, _ := strings.Cut(shebang, "\n")
		s.interpreter = strings.Fields(line)
	}
	return s, text, err == nil
}

func (s script) isShell() bool {
	if len(s.interpreter) > 0 {
		return slices.ContainsFunc(s.interpreter, IsShell)
	}
	return slices.Contains([]string{".sh", ".command"}, filepath.Ext(s.name))
}

func (s script) isBatch() bool {
	return slices.Contains([]string{".bat", ".cmd"}, strings.ToLower(filepath.Ext(s.name)))
}

func (s script) hasNoGUI() bool {
	return slices.ContainsFunc(s.launch, func(word string) bool { return strings.HasSuffix(word, "nogui") })
}

// invocation runs the script whether or not it is marked executable.
func (s script) invocation() []string {
	path := s.name
	if filepath.Base(path) == path {
		path = "." + string(filepath.Separator) + path
	}
	switch {
	case s.isBatch():
		return []string{"cmd", "/c", path}
	case len(s.interpreter) > 0:
		return append(slices.Clone(s.interpreter), path)
	}
	if _, err := exec.LookPath("bash"); err == nil {
		return []string{"bash", path}
	}
	return []string{"sh", path}
}

// check returns a *ScriptError if the script cannot be supervised.
func (s script) check(dir string) error {
	var problem string
	switch {
	case s.multiplexer != "":
		problem = "starts the server inside " + s.multiplexer
	case s.endless:
		problem = "restarts the server in a loop of its own"
	case s.background:
		problem = "puts the server in the background"
	case s.crlf && !s.isBatch():
		problem = "has Windows line ends, which a shell cannot run"
	default:
		return nil
	}
	return &ScriptError{Name: s.name, Problem: problem, Instead: "mcsteward run -- " + s.javaCommand(dir)}
}

// javaCommand is the script's own java command if all of that is known, or else a plain one.
func (s script) javaCommand(dir string) string {
	words := s.launch
	if len(words) == 0 || !isJava(words[0]) || strings.Contains(strings.Join(words, " "), unknown) {
		args := []string{"-jar", "server.jar"}
		if server, err := findServer(dir, s.jar()); err == nil {
			args = server.args
		}
		words = slices.Concat([]string{"java"}, args, []string{"nogui"})
	}
	var quoted []string
	for _, word := range words {
		quoted = append(quoted, quoteWord(word))
	}
	return strings.Join(quoted, " ")
}

// jar returns the name that follows -jar, if it is spelled out.
func (s script) jar() string {
	for _, word := range s.launch[slices.Index(s.launch, "-jar")+1:] {
		if slices.Contains(s.launch, "-jar") && strings.HasSuffix(word, ".jar") && !strings.HasPrefix(word, "-") && !strings.ContainsAny(word, "$*") {
			return word
		}
	}
	return ""
}

func (s script) usesJavaOnPath() bool { return len(s.launch) > 0 && s.launch[0] == "java" }

// quoteWord writes word for the system's shell.
func quoteWord(word string) string {
	if runtime.GOOS != "windows" {
		return shellescape.Quote(word)
	}
	if strings.ContainsAny(word, " &()^") {
		return `"` + word + `"`
	}
	return word
}
