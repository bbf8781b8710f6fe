package players

import (
	"context"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/admin/guard"
	"github.com/mcsteward/mcsteward/wrapper/console"
)

const booksNote = "Up to 1.21.4 a book could forge lines of the log, so a target that may hold one, or that rides or is ridden, " +
	"prints nothing, as does a missing target or path. A path that ends in .id or .count always works."

// logsBooks reports whether the server would log a book's line breaks as they are, as it does up to
// 1.21.4, so that whoever wrote the book could forge lines. Replies over RCON are not logged.
func (d *Directory) logsBooks() bool {
	run, _ := d.tracker.traits()
	return run.rawStrings && !d.server.Status().Started.IsZero()
}

// bookPaths find a book among the items at those paths, or in a box or bundle there.
// What is nested deeper counts as a book, since no path can search to any depth.
func bookPaths(items ...string) (paths []string) {
	const (
		component = ".components.minecraft:"
		box       = component + "container[].item"
		bundle    = component + "bundle_contents[]"
	)
	for _, outer := range items {
		for _, within := range []string{"", box, bundle} {
			item := outer + within
			paths = append(paths, item+component+"writable_book_content", item+component+"written_book_content")
			if within != "" {
				paths = append(paths, item+box, item+bundle)
			}
		}
	}
	return paths
}

// unlessData returns the clauses of "execute" that pass if source has none of the paths.
func unlessData(source string, paths []string) string {
	test := "unless data " + source + " "
	return test + strings.Join(paths, " "+test)
}

// WithoutBooks wraps server so that "data get" cannot put a book in the log.
func (d *Directory) WithoutBooks(server console.Runner) console.Runner {
	return bookGuard{d, server}
}

type bookGuard struct {
	directory *Directory
	server    console.Runner
}

func (c bookGuard) Run(ctx context.Context, command string, options console.Options) (console.Reply, error) {
	query, ok := parseDataGet(command)
	if !ok || !c.directory.logsBooks() || len(query.books()) == 0 {
		return c.server.Run(ctx, command, options)
	}
	reply, err := c.server.Run(ctx, query.guarded(), options)
	if err == nil && slices.ContainsFunc(reply.Lines, isSyntaxError) {
		// The fault is in the command as it was given, or the server is not Mojang's code.
		return c.server.Run(ctx, command, options)
	}
	if len(reply.Lines) == 0 || len(query.before) > 0 {
		reply.Note = booksNote
	}
	return reply, err
}

// dataGet is a command that prints an entity's or a block's data, in its parts.
type dataGet struct {
	// before is the "execute … run" that leads to it, if any.
	before []string
	// kind is "entity" or "block".
	kind, target string
	// path may be empty, or have a scale after it.
	path string
}

func parseDataGet(command string) (query dataGet, ok bool) {
	words := slices.DeleteFunc(guard.Arguments(command), func(word string) bool { return word == "" })
	is := func(i int, name string) bool {
		return strings.TrimPrefix(strings.ToLower(words[i]), "minecraft:") == name
	}
	for i := 0; i+3 < len(words); i++ {
		startsCommand := i == 0 || is(i-1, "run") && (is(0, "execute") || is(0, "return"))
		if !startsCommand || !is(i, "data") || !is(i+1, "get") {
			continue
		}
		end := i + 4
		if is(i+2, "block") {
			end = min(i+6, len(words))
		}
		return dataGet{words[:i], words[i+2], strings.Join(words[i+3:end], " "), strings.Join(words[end:], " ")}, true
	}
	return dataGet{}, false
}

// books returns the paths that exist if the reply could hold a book.
func (q dataGet) books() []string {
	var paths []string
	switch {
	case strings.HasSuffix(q.path, ".id"), strings.HasSuffix(q.path, ".count"):
	case q.kind == "block":
		paths = bookPaths("Items[]", "Book", "item")
	case q.kind == "entity":
		paths = append(bookPaths("Inventory[]", "EnderItems[]", "Items[]", "HandItems[]", "ArmorItems[]", "SelectedItem", "Item", "item"),
			"RootVehicle", "Passengers")
	}
	if wanted := firstKey(q.path); wanted != "" {
		paths = slices.DeleteFunc(paths, func(path string) bool { return firstKey(path) != wanted })
	}
	return paths
}

// firstKey is "" for a path that takes the whole.
func firstKey(path string) string {
	if end := strings.IndexAny(path, ".[{ "); end >= 0 {
		path = path[:end]
	}
	return strings.Trim(path, `"'`)
}

// guarded tests and reads in one command, so that nothing changes in between.
func (q dataGet) guarded() string {
	words, source := append(slices.Clone(q.before), "execute"), q.kind+" "+q.target
	if q.kind == "entity" {
		// A selector may pick another entity each time, hence "as". That takes a selector for
		// many, which "data get" refuses; so does "if data", and every entity passes it.
		words, source = append(words, "if data", source, "UUID as", q.target), "entity @s"
	}
	return strings.TrimSpace(strings.Join(append(words, unlessData(source, q.books()), "run data get", source, q.path), " "))
}
