package launch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// ErrNoServer means that the folder holds neither a server jar nor a start script.
var ErrNoServer = errors.New("no server jar or start script was found")

// Options are the owner's choices. The zero value finds everything by itself.
type Options struct {
	// Command is run as given, in place of whatever the folder holds.
	Command []string
	// Jar names the server jar, in place of any start script.
	Jar string
	// Java is the path of the java program to use.
	Java string
	// Memory is the heap size, such as "4G". Like JVMFlags, it does not reach a start script.
	Memory string
	// JVMFlags replace the default tuning flags.
	JVMFlags []string
	// Runtimes is a folder of Java runtimes to consider besides the system's.
	Runtimes string
}

// Validate checks what can be checked without the folder.
func (o Options) Validate() error {
	if o.Memory == "" {
		return nil
	}
	_, err := parseHeap(o.Memory)
	return err
}

// CheckFiles reports a Java or a jar that is named but cannot be used.
func (o Options) CheckFiles(ctx context.Context, dir string) (err error) {
	if o.Java != "" {
		_, err = chosenJava(ctx, 0, o.Java)
	}
	if err == nil && o.Jar != "" && len(o.Command) == 0 {
		_, err = readJar(dir, o.Jar)
	}
	return err
}

// OwnFlags names the command or start script that Memory and JVMFlags do not reach, if one would be run.
func (o Options) OwnFlags(dir string) string {
	if len(o.Command) > 0 {
		return "the server's command"
	}
	if script, ok := findScript(dir); ok && o.Jar == "" {
		return script.name
	}
	return ""
}

// Find returns the command that starts the server in dir. It prefers the owner's
// start script, which holds their flags, to the bare jar. Its errors include
// ErrNoServer, *NoJavaError and *ScriptError.
func Find(ctx context.Context, dir string, options Options) (_ Command, err error) {
	if options.Java != "" {
		if options.Java, err = chosenJava(ctx, 0, options.Java); err != nil {
			return Command{}, err
		}
	}
	if len(options.Command) > 0 {
		return givenCommand(dir, options)
	}
	if options.Jar == "" {
		if script, ok := findScript(dir); ok {
			return scriptCommand(ctx, dir, script, options)
		}
	}
	server, err := findServer(dir, options.Jar)
	if err != nil {
		return Command{}, err
	}
	java, err := findJava(ctx, server.java, options)
	if err != nil {
		return Command{}, err
	}
	flags, err := jvmFlags(options)
	if err != nil {
		return Command{}, err
	}
	return Command{Args: slices.Concat([]string{java}, flags, server.args, []string{"nogui"}), Java: java}, nil
}

// Empty reports whether Find would fail with ErrNoServer.
func Empty(dir string, options Options) bool {
	if _, ok := findScript(dir); ok || len(options.Command) > 0 {
		return false
	}
	_, err := findServer(dir, options.Jar)
	return errors.Is(err, ErrNoServer)
}

// givenCommand checks a command that the owner named, where it is a script in the folder.
func givenCommand(dir string, options Options) (Command, error) {
	args := options.Command
	name, program := args[0], filepath.Base(args[0])
	var loop Loop
	if len(args) > 1 && IsShell(program) {
		if name = args[1]; name == "-c" && len(args) > 2 {
			loop = readShell(dir, program, args[2]).loop
		}
	}
	if script, ok := readScript(dir, name); ok {
		if err := script.check(dir); err != nil {
			return Command{}, err
		}
		if loop = script.loop; name == args[0] && script.launch != nil {
			args = slices.Concat(script.invocation(), args[1:])
		}
	}
	if program == "screen" || program == "tmux" {
		return Command{}, fmt.Errorf("%s would hide the server's console; name the java command itself, and run mcsteward inside %[1]s if you like", program)
	}
	if args[0] == "java" && options.Java != "" {
		args = slices.Concat([]string{options.Java}, args[1:])
	}
	return Command{Args: args, Java: options.Java, Loop: loop}, nil
}

func scriptCommand(ctx context.Context, dir string, script script, options Options) (Command, error) {
	if err := script.check(dir); err != nil {
		return Command{}, err
	}
	command := Command{Args: script.invocation(), Loop: script.loop}
	if script.launch != nil && !script.hasNoGUI() {
		command.Args = append(command.Args, "nogui")
	}
	if !script.usesJavaOnPath() {
		command.Java = options.Java
		return command, nil
	}
	server, err := findServer(dir, script.jar())
	if err != nil {
		server.java = 0 // The script knows what it starts, even where we do not.
	}
	command.Java, err = findJava(ctx, server.java, options)
	return command, err
}

// server is something that Java can start.
type server struct {
	args []string // what follows the JVM's flags
	java int      // the oldest release of Java that runs it; 0 if unknown
}

// findServer reads the named jar, or finds the folder's one server. It does not
// guess between several, since a newer one would upgrade the world for good.
func findServer(dir, jarName string) (server, error) {
	if jarName != "" {
		jar, err := readJar(dir, jarName)
		return jar.server(dir), err
	}
	if forge, found, err := findForge(dir); found || err != nil {
		return forge, err
	}
	jars, err := bestJars(dir)
	switch {
	case err != nil:
		return server{}, err
	case len(jars) == 1:
		return jars[0].server(dir), nil
	}
	var names []string
	for _, jar := range jars {
		names = append(names, jar.name)
	}
	return server{}, fmt.Errorf("there are several server jars (%s); name one as server.jar in .mcsteward/config.yml, or run: mcsteward run -- java -jar %s nogui",
		strings.Join(names, ", "), quoteWord(names[0]))
}

// findForge finds the argument file from which NeoForge and Forge start.
func findForge(dir string) (forge server, found bool, err error) {
	name := "unix_args.txt"
	if runtime.GOOS == "windows" {
		name = "win_args.txt"
	}
	files := append(glob(dir, "libraries/net/neoforged/*/*/"+name), glob(dir, "libraries/net/minecraftforge/forge/*/"+name)...)
	switch len(files) {
	case 0:
		return server{}, false, nil
	case 1:
	default:
		return server{java: forgeJava(dir)}, true, fmt.Errorf("several releases of the mod loader are installed; name one: mcsteward run -- java @%s nogui", files[0])
	}
	if _, err := os.Stat(filepath.Join(dir, forgeFlagsFile)); err == nil {
		forge.args = []string{"@" + forgeFlagsFile}
	}
	return server{args: append(forge.args, "@"+files[0]), java: forgeJava(dir)}, true, nil
}

func forgeJava(dir string) int {
	java := 0
	for _, folder := range glob(dir, "libraries/net/minecraft/server/*") {
		java = max(java, JavaForRelease(filepath.Base(folder)))
	}
	return java
}

func inFolder(dir, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}
