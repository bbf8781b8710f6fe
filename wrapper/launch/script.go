package launch

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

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
	// lines are its statements, less comments and with continuations joined.
	lines []string
	// launch is the last line that starts Java, if any, with known variables filled in; launchAt is its index.
	launch   string
	launchAt int
	crlf     bool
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
		// One that calls on a manager, or on us, does not itself run the server.
		if s, ok := readScript(dir, name); ok && !s.mentions(`(?i)\b(mcsteward(\.exe)?"?\s+(run|attach)|systemctl\s+\w+|docker[ -](compose|run|start))\b`) {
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
		return !strings.Contains(s.launch, "nogui") || regexp.MustCompile(`(?i)install|update|upgrade|backup|reset|restore|wipe`).MatchString(s.name+s.launch)
	})
	if len(found) == 1 {
		return found[0], true
	}
	return script{}, false
}

// readScript reads the file if it is a script.
func readScript(dir, name string) (script, bool) {
	path := inFolder(dir, name)
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxEntryBytes {
		return script{}, false
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return script{}, false
	}
	text, _ := textfile.Decode(data)
	s := parseScript(name, text)
	s.crlf = bytes.Contains(data, []byte("\r\n"))
	isScript := s.isBatch() || len(s.interpreter) > 0 || slices.Contains([]string{".sh", ".command"}, filepath.Ext(name))
	return s, isScript
}

func parseScript(name, text string) script {
	s := script{name: name}
	if shebang, ok := strings.CutPrefix(text, "#!"); ok {
		line, _, _ := strings.Cut(shebang, "\n")
		s.interpreter = strings.Fields(line)
	}
	comment := regexp.MustCompile(`(?i)(^|\s)#.*|^@?(rem\b|::).*|^@?(echo|printf)\b[^;&|]*$`)
	assignment := regexp.MustCompile(`^(?:export |(?i:set) "?)?(\w+)=(.*)$`)
	reference := regexp.MustCompile(`\$\{?(\w+)\}?|%(\w+)%`)
	launch := regexp.MustCompile(`(?i)java.*\s(-jar\s|"?@\S*args)|\s-jar\s`)
	variables := map[string]string{}
	for line := range strings.Lines(strings.NewReplacer("\\\n", " ", "^\n", " ").Replace(text)) {
		line = comment.ReplaceAllString(strings.TrimSpace(line), "")
		if line == "" {
			continue
		}
		s.lines = append(s.lines, line)
		if len(line) > maxStatementBytes {
			continue
		}
		line = reference.ReplaceAllStringFunc(line, func(name string) string {
			return cmp.Or(variables[strings.Trim(name, "${}%")], name)
		})
		if match := assignment.FindStringSubmatch(line); match != nil && !isPrefixedCommand(match[2]) {
			variables[match[1]] = strings.Trim(match[2][:min(len(match[2]), maxStatementBytes)], `"'`)
		} else if launch.MatchString(line) {
			s.launch, s.launchAt = line, len(s.lines)-1
		}
	}
	return s
}

// maxStatementBytes keeps variables that repeat one another from growing without end.
const maxStatementBytes = 4096

// isPrefixedCommand tells the tail of "LANG=C java -jar x" from a variable's value.
func isPrefixedCommand(value string) bool {
	return strings.Contains(value, " java ") && !strings.ContainsAny(value[:1], `"'(`)
}

func (s script) isBatch() bool {
	return slices.Contains([]string{".bat", ".cmd"}, strings.ToLower(filepath.Ext(s.name)))
}

func (s script) mentions(pattern string) bool {
	return slices.ContainsFunc(s.lines, regexp.MustCompile(pattern).MatchString)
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
	const atCommand = `(^|[;&|(]|\b(then|do|exec|sudo))\s*(\S*/)?`
	var problem string
	switch {
	case s.mentions(atCommand + `screen\s`):
		problem = "starts the server inside screen"
	case s.mentions(atCommand + `tmux\s`):
		problem = "starts the server inside tmux"
	case s.loops():
		problem = "restarts the server in a loop of its own"
	case regexp.MustCompile(`(?i)\b(nohup|setsid)\s|[^&]&\s*(disown)?$|^start\s`).MatchString(s.launch):
		problem = "puts the server in the background"
	case s.crlf && !s.isBatch():
		problem = "has Windows line ends, which a shell cannot run"
	default:
		return nil
	}
	return &ScriptError{Name: s.name, Problem: problem, Instead: "mcsteward run -- " + s.javaCommand(dir)}
}

const endlessLoop = `while\s+(true|:|\[+ *(1|true) *\]+)`

func (s script) loops() bool {
	if s.launch == "" {
		// Java is started further down, by whatever an endless loop calls first.
		return regexp.MustCompile(`(?m)^` + endlessLoop + `\s*;?\s*do\s+((ba)?sh\s|\./|"?[/$])`).MatchString(strings.Join(s.lines, "\n"))
	}
	if s.isBatch() {
		return s.jumpsBack()
	}
	opens := regexp.MustCompile(`(^|[;&|]\s*)(while|until|for)\b`)
	closes := regexp.MustCompile(`(^|[;&]\s*)done\b`)
	depth := 0
	for i, line := range s.lines[:s.launchAt+1] {
		if opens.MatchString(line) {
			depth++
		}
		if i < s.launchAt && closes.MatchString(line) {
			depth--
		}
	}
	// After the launch come a loop around the function that holds it, or a call of the script itself.
	again := regexp.MustCompile(`^` + endlessLoop + `|^until\s|(^|[;&]\s*)(exec\s+)?((ba)?sh\s+)?"?(\$\{?0\b|(\./)?` +
		regexp.QuoteMeta(filepath.Base(s.name)) + `)`)
	return depth > 0 || slices.ContainsFunc(s.lines[s.launchAt:], again.MatchString)
}

func (s script) jumpsBack() bool {
	jump := regexp.MustCompile(`(?i)\bgoto\s+:?(\w+)`)
	for _, line := range s.lines[s.launchAt:] {
		target := jump.FindStringSubmatch(line)
		if target != nil && slices.ContainsFunc(s.lines[:s.launchAt], func(l string) bool { return strings.EqualFold(l, ":"+target[1]) }) {
			return true
		}
	}
	return false
}

// javaCommand is the script's own java command if that stands alone, or else a plain one.
func (s script) javaCommand(dir string) string {
	for _, name := range regexp.MustCompile(`[\w./-]+\.sh\b`).FindAllString(strings.Join(s.lines, "\n"), 10) {
		if inner, ok := readScript(dir, name); ok && s.launch == "" {
			s.launch = inner.launch
		}
	}
	command := regexp.MustCompile(`[^\s"']*java(\.exe)?["']?\s+["']?[-@][^;&|<>]*`).FindString(s.launch)
	command = regexp.MustCompile(`\s+("?\$[@*]"?|%\*|\d$|(C-m|Enter)\s*$)`).ReplaceAllString(command, "")
	for _, quote := range []string{`"`, `'`} {
		if strings.Count(command, quote)%2 == 1 { // It closes a quotation that began before "java".
			last := strings.LastIndex(command, quote)
			command = command[:last] + command[last+1:]
		}
	}
	if command != "" && !strings.ContainsAny(command, "$%`") && strings.Count(command, `"`)%2 == 0 {
		return strings.Join(strings.Fields(command), " ")
	}
	args := []string{"-jar", "server.jar"}
	if server, err := findServer(dir, s.jar()); err == nil {
		args = server.args
	}
	return "java " + strings.Join(args[:len(args)-1], " ") + " " + quoteWord(args[len(args)-1]) + " nogui"
}

// jar returns the name that follows -jar, if it is spelled out.
func (s script) jar() string {
	match := regexp.MustCompile(`\s-jar\s+(?:"([^"$%*]+\.jar)"|([^\s"'$%*]+\.jar))`).FindStringSubmatch(s.launch)
	if match == nil {
		return ""
	}
	return match[1] + match[2]
}

func (s script) usesJavaOnPath() bool {
	return regexp.MustCompile(`(^|\s)"?java"?\s`).MatchString(s.launch)
}

// quoteWord writes word for a shell.
func quoteWord(word string) string {
	if regexp.MustCompile(`^[\w@./+=:,-]+$`).MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
