package launch

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	// maxCommands and maxDepth bound the reading of functions and files that call one another.
	maxCommands = 20_000
	maxDepth    = 16
)

// shellReader follows a script in the order in which a shell would run it,
// through functions and other files, taking every branch and each loop once. It runs nothing.
type shellReader struct {
	outline
	dir string
	// anyProgram takes any program that a loop runs for the server, where Java is not to be seen.
	anyProgram bool

	variables variables
	functions map[string]*syntax.Stmt
	// calls are the files and functions being read, outermost first.
	calls []call
	place place

	commands, launches, exits int
	works                     bool // something is done after the server
	// likeness is how much outline.launch looks like the server; see likenessOf.
	likeness int
	// launchedIn is the multiplexer around outline.launch, which may be in another file.
	launchedIn string
}

// call is a file or function, and the reader's counts when it began.
type call struct {
	name            string
	launches, exits int
}

// place is what surrounds the command being read.
type place struct {
	conditional, background, inLoop, inTrap, inOtherFile bool
	multiplexer                                          string
}

// readShell outlines the text of the script with that name, for the server in dir.
func readShell(dir, name, text string) outline {
	read := func(anyProgram bool) *shellReader {
		r := &shellReader{dir: dir, anyProgram: anyProgram, variables: variables{}, functions: map[string]*syntax.Stmt{}}
		r.variables.set("0", name)
		r.enter(filepath.Clean(name), func() { r.readText(text) })
		return r
	}
	r := read(false)
	if r.launches == 0 {
		r = read(true)
	}
	if r.loop != NoLoop && r.works {
		r.loop = WorkingLoop
	}
	r.multiplexer = cmp.Or(r.multiplexer, r.launchedIn)
	return r.outline
}

func (r *shellReader) readText(text string) {
	for statement, err := range syntax.NewParser().StmtsSeq(strings.NewReader(text)) {
		if err != nil { // Another shell's syntax may hide anything.
			r.loop, r.works = WorkingLoop, true
		} else {
			r.read(statement)
		}
	}
}

// within reads with the place changed.
func (r *shellReader) within(change func(*place), read func()) {
	outer := r.place
	change(&r.place)
	read()
	r.place = outer
}

func (r *shellReader) readAll(statements []*syntax.Stmt) {
	for _, statement := range statements {
		r.read(statement)
	}
}

func (r *shellReader) readBranch(statements ...*syntax.Stmt) {
	r.within(func(p *place) { p.conditional = true }, func() { r.readAll(statements) })
}

func (r *shellReader) read(statement *syntax.Stmt) {
	if r.commands++; r.commands > maxCommands {
		return
	}
	r.within(func(p *place) { p.background = p.background || statement.Background }, func() { r.readCommand(statement.Cmd) })
}

func (r *shellReader) readCommand(command syntax.Command) {
	switch c := command.(type) {
	case *syntax.CallExpr:
		if len(c.Args) == 0 {
			r.variables.assign(c.Assigns)
		}
		r.run(r.variables.expand(c.Args...))
	case *syntax.DeclClause:
		r.variables.assign(c.Args)
	case *syntax.FuncDecl:
		if c.Name != nil {
			r.functions[c.Name.Value] = c.Body
		}
	case *syntax.Block:
		r.readAll(c.Stmts)
	case *syntax.Subshell:
		r.readAll(c.Stmts)
	case *syntax.TimeClause:
		if c.Stmt != nil {
			r.read(c.Stmt)
		}
	case *syntax.BinaryCmd:
		r.read(c.X)
		r.readBranch(c.Y)
	case *syntax.IfClause:
		for ; c != nil; c = c.Else {
			r.readBranch(slices.Concat(c.Cond, c.Then)...)
		}
	case *syntax.CaseClause:
		for _, item := range c.Items {
			r.readBranch(item.Stmts...)
		}
	case *syntax.WhileClause:
		before := r.launches
		r.readLoop(c.Cond, c.Do, func() bool {
			// "until PROGRAM" may only wait for a database, unless the program is Java.
			return r.isConstant(c.Cond, !c.Until) || c.Until && r.launches > before && !r.anyProgram
		})
	case *syntax.ForClause:
		counted, ok := c.Loop.(*syntax.CStyleLoop)
		r.readLoop(nil, c.Do, func() bool { return ok && counted.Cond == nil })
	}
}

// readLoop asks endless, once the condition has been read, whether that alone would never end the loop.
func (r *shellReader) readLoop(condition, body []*syntax.Stmt, endless func() bool) {
	began, forever := call{launches: r.launches, exits: r.exits}, false
	// A loop over lines of input is no loop around a server, unless that is seen in it.
	overLines := slices.Contains(r.wordsOf(condition), "read")
	r.within(func(p *place) { p.inLoop = p.inLoop || !overLines }, func() {
		r.readAll(condition)
		forever = endless()
		r.within(func(p *place) { p.conditional = p.conditional || !forever }, func() { r.readAll(body) })
	})
	r.noteRepeat(began, forever)
}

// noteRepeat notes that the script goes back to where it began something.
func (r *shellReader) noteRepeat(began call, forever bool) {
	if r.launches > began.launches {
		r.loop = max(r.loop, BareLoop)
		r.endless = forever && r.exits == began.exits && !r.place.conditional
	}
}

// isConstant reports whether a condition is spelled so that it always has that value.
func (r *shellReader) isConstant(condition []*syntax.Stmt, value bool) bool {
	if len(condition) != 1 || condition[0].Negated {
		return false
	}
	var text strings.Builder
	_ = syntax.NewPrinter().Print(&text, condition[0].Cmd) // A builder takes anything.
	word := strings.Trim(text.String(), "[]() ;\n")
	if value {
		return word == "true" || word == ":" || word == "1"
	}
	return word == "false"
}

func (r *shellReader) wordsOf(statements []*syntax.Stmt) (words []string) {
	for _, statement := range statements {
		if command, ok := statement.Cmd.(*syntax.CallExpr); ok {
			words = append(words, r.variables.expand(command.Args...)...)
		}
	}
	return words
}

// enter reads a file or function, unless it is being read: then it calls itself, which is a loop.
func (r *shellReader) enter(name string, read func()) {
	if i := slices.IndexFunc(r.calls, func(c call) bool { return c.name == name }); i >= 0 {
		r.noteRepeat(r.calls[i], true)
	} else if len(r.calls) < maxDepth {
		r.calls = append(r.calls, call{name, r.launches, r.exits})
		read()
		r.calls = r.calls[:len(r.calls)-1]
	}
}

// run takes one simple command.
func (r *shellReader) run(words []string) {
	if len(words) == 0 {
		return
	}
	name := filepath.Base(words[0])
	switch body := r.functions[words[0]]; {
	case body != nil:
		r.enter(name+"()", func() { r.variables.withArguments(words[1:], func() { r.read(body) }) })
	case name == "exit" || name == "break" || name == "return":
		r.exits++
	case slices.Contains(idleCommands, name):
	case name == "trap" && len(words) > 1:
		r.within(func(p *place) { p.inTrap, p.conditional = true, true }, func() { r.readCode(strings.TrimPrefix(words[1], "-")) })
	case (words[0] == "." || name == "source") && len(words) > 1:
		if !r.readFile(words[1], true) {
			r.noteProgram(words[1:])
		}
	case isManager(words):
		r.callsManager = r.callsManager || !r.place.inOtherFile
		r.noteProgram(words)
	case IsShell(name) || slices.Contains(runners, name):
		r.runThrough(name, words[1:])
	case isLaunch(words):
		r.noteLaunch(words)
	case !strings.Contains(words[0], "/") && filepath.Clean(words[0]) != r.calls[0].name || !r.readFile(words[0], false):
		r.noteProgram(words)
	}
}

// runThrough finds the command among the arguments of a runner or a shell.
func (r *shellReader) runThrough(runner string, args []string) {
	r.within(func(p *place) {
		p.background = p.background || runner == "nohup" || runner == "setsid"
		if runner == "screen" || runner == "tmux" {
			if p.multiplexer = runner; !p.inOtherFile {
				r.multiplexer = runner
			}
		}
	}, func() {
		if runner == "eval" {
			r.readCode(strings.Join(args, " "))
			return
		}
		for i, arg := range args {
			name := filepath.Base(arg)
			switch {
			case isJava(arg) && isLaunch(args[i:]) || IsShell(name) || slices.Contains(runners, name) || isManager(args[i:]):
				r.run(args[i:])
			case strings.HasPrefix(arg, "-"):
				continue
			case r.readFile(arg, false):
			case strings.Contains(arg, " "):
				r.readCode(arg)
			default:
				continue
			}
			return
		}
		if first := slices.IndexFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") }); first >= 0 {
			r.run(append([]string{"./" + args[first]}, args[first+1:]...))
		}
	})
}

// readCode reads text that the script hands to a shell.
func (r *shellReader) readCode(code string) {
	r.enter("code "+strconv.Itoa(len(r.calls)), func() { r.readText(code) })
}

// readFile follows a call of another script, and reports whether name is one. Any text can be sourced.
func (r *shellReader) readFile(name string, sourced bool) bool {
	// What comes before the name is most often the script's own folder.
	name = filepath.Clean(strings.TrimPrefix(name, unknown+"/"))
	file, text, ok := loadScript(r.dir, name)
	if !ok || !sourced && !file.isShell() {
		return false
	}
	r.enter(name, func() { r.within(func(p *place) { p.inOtherFile = true }, func() { r.readText(text) }) })
	return true
}

// noteProgram takes a command that is not known to be the server.
func (r *shellReader) noteProgram(words []string) {
	if r.anyProgram && r.launches == 0 && r.place.inLoop && !r.place.background && strings.ContainsAny(words[0], "/$") {
		r.launches++
	} else if r.launches > 0 || r.place.inTrap {
		r.works = true
	}
}
