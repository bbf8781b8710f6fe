package launch

import (
	"slices"
	"strings"
)

// noteLaunch takes a command that has Java run a program. A script may run several, such
// as an updater, a map renderer or a chat bot, and only the server's decides whether it can be supervised.
func (r *shellReader) noteLaunch(words []string) {
	likeness := r.likenessOf(words)
	if isInstaller(words) || likeness < r.likeness {
		r.noteProgram(words)
		return
	}
	r.launches++
	// An option to detach the server is no reason to refuse a script that can also run it in front.
	if r.place.conditional && slices.Equal(words, r.launch) && !r.background && r.launchedIn == "" {
		return
	}
	r.launch, r.likeness, r.endless = words, likeness, false
	r.background, r.launchedIn = r.place.background, r.place.multiplexer
}

// likenessOf ranks a command with the game's own arguments above any other, and
// then one in the start script itself above one in a file that it calls.
func (r *shellReader) likenessOf(words []string) (likeness int) {
	if slices.ContainsFunc(words, func(word string) bool {
		return strings.HasSuffix(word, "nogui") || strings.HasSuffix(word, "_args.txt")
	}) {
		likeness += 2
	}
	if !r.place.inOtherFile {
		likeness++
	}
	return likeness
}

func isInstaller(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		return strings.EqualFold(word, "--installServer") || strings.HasSuffix(word, "installer.jar")
	})
}
