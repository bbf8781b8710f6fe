package diagnose

import (
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/internal/lazy"
)

// addException notes the next exception of a chain, which is the cause of those before it.
func (f *failure) addException(exception string) {
	f.root, f.exceptions, f.traces = exception, append(f.exceptions, exception), append(f.traces, nil)
	f.listing = nil
}

// addListed keeps the lines between an exception and its frames, which are the rest of its message.
func (f *failure) addListed(line string) {
	const mostLines = 6
	if f.root != "" && len(f.traces[len(f.traces)-1]) == 0 && len(f.listing) < mostLines {
		f.listing = append(f.listing, line)
	}
}

// ownWords returns the message of an exception, less any exceptions that it only repeats.
func ownWords(exception string) string {
	messages := unwrap(exception)
	if last := messages[len(messages)-1]; last != "null" && !exceptionLine.MatchString(last) {
		return last
	}
	return ""
}

// quote gives the failure in its own words: the root cause and, if that has
// no message, the nearest exception around it that has one.
func (f failure) quote() string {
	root := f.root
	if len(f.traces) > 0 && len(f.traces[len(f.traces)-1]) > 0 { // Without frames, nothing shows where the message ends.
		root = strings.Join(append([]string{root}, f.listing...), " ")
	}
	if ownWords(f.root) == "" {
		for _, outer := range slices.Backward(f.exceptions) {
			if ownWords(outer) != "" {
				return outer + "; caused by " + root
			}
		}
	}
	return root
}

var (
	className  = &lazy.Regexp{Pattern: `(?:^|[\s"'(])L?((?:[a-z][a-z0-9_]+[./]){2,}[A-Z][\w$]*)(?:\.\w+\(|[^\w$./]|$)`}
	pluginPath = &lazy.Regexp{Pattern: `\b(?:plugins|mods)[/\\](?:\.paper-remapped[/\\])?(?:([\w.+-]{1,100}\.jar)|(\w[\w-]*)[/\\])`}
)

// namedInChain returns a plugin or mod whose file or class the exceptions name, deepest first, or "".
// The project of a missing class is passed over, since it is the one that asks for it that fails.
func (x *excerpt) namedInChain(f failure, missing string) string {
	absent := projectOf(strings.ReplaceAll(missing, "/", "."))
	for _, exception := range slices.Backward(f.exceptions) {
		if file := pluginPath.FindStringSubmatch(exception); file != nil {
			return file[1] + file[2]
		}
		for _, name := range className.FindAllStringSubmatch(exception, 10) {
			if class := strings.ReplaceAll(name[1], "/", "."); !isPlatform(class) && projectOf(class) != absent {
				return ownerOf(class, "", x.installed)
			}
		}
	}
	return ""
}
