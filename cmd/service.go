package cmd

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/worlds"
	"github.com/mcsteward/mcsteward/app/config"
	"github.com/mcsteward/mcsteward/internal/atomicfile"
	"github.com/mcsteward/mcsteward/internal/program"
	"github.com/mcsteward/mcsteward/systemd"
	"github.com/mcsteward/mcsteward/wrapper"
)

func serviceCommand() *cobra.Command {
	command := &cobra.Command{Use: "service", Short: "Run under systemd", Args: cobra.NoArgs}
	// Without this, a mistyped "install" would print the help and succeed.
	command.RunE = func(command *cobra.Command, _ []string) error { return command.Help() }
	command.AddCommand(serviceInstallCommand())
	return command
}

func serviceInstallCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "install [-- COMMAND...]",
		Short: "Write a hardened systemd unit that runs this folder's server as its owner",
	}
	dir := dirFlag(command)
	printOnly := command.Flags().Bool("print", false, "print the unit, and write nothing")
	name := command.Flags().String("name", "mcsteward", "the service's name; each server on a machine needs its own")
	unitDir := command.Flags().String("unit-dir", "/etc/systemd/system", "where to write the unit")
	command.RunE = func(command *cobra.Command, args []string) error {
		if len(args) > 0 && command.ArgsLenAtDash() != 0 {
			return errors.New("put -- before the server's command, and name the folder with --dir")
		}
		unit, err := unitFor(*dir, args)
		if err != nil {
			return err
		}
		obstacle := checkUnit(&unit)
		text, err := unit.Render()
		switch {
		case err != nil:
			return err
		case *printOnly:
			if obstacle != nil {
				fmt.Fprintln(command.ErrOrStderr(), "mcsteward: before this unit can work:", obstacle)
			}
			_, err = io.WriteString(command.OutOrStdout(), text)
			return err
		case obstacle != nil:
			return obstacle
		}
		return installUnit(command.OutOrStdout(), unit, text, *unitDir, strings.TrimSuffix(*name, ".service"))
	}
	return command
}

// unitFor describes the service for the server in dir, started by serverCommand if there is one.
func unitFor(dir string, serverCommand []string) (unit systemd.Unit, err error) {
	if unit.Dir, err = filepath.Abs(dir); err != nil {
		return unit, err
	}
	if unit.User, err = systemd.Owner(unit.Dir); err != nil {
		return unit, err
	}
	if unit.Program, err = os.Executable(); err != nil {
		return unit, err
	}
	unit.Args = []string{"run"}
	if len(serverCommand) > 0 {
		unit.Args = slices.Concat(unit.Args, []string{"--"}, serverCommand)
	}
	policy, written := wrapper.DefaultPolicy(), worldPaths(unit.Dir)
	switch settings, err := config.Load(unit.Dir); {
	case err == nil:
		policy, unit.LowPorts = settings.Server.Policy(), 0 < settings.Port && settings.Port < 1024
		if settings.Backups.Dir != "" {
			written = append(written, settings.Resolve(settings.Backups.Dir))
		}
	case !errors.Is(err, fs.ErrNotExist):
		return unit, err
	}
	unit.StopTime, unit.Writable = policy.StopTimeout+policy.TermTimeout, outside(unit.Dir, written)
	return unit, nil
}

// worldPaths lists the worlds, any of which may be a link to another disk.
func worldPaths(dir string) (paths []string) {
	server, err := folder.Open(dir)
	if err != nil {
		return nil
	}
	found, _ := worlds.Find(server) // A server whose settings cannot be read will say so when it starts.
	for _, world := range found {
		paths = append(paths, world.Path)
	}
	return paths
}

// outside returns where those of paths really are that lie outside dir.
func outside(dir string, paths []string) (beyond []string) {
	resolve := func(path string) string {
		if real, err := filepath.EvalSymlinks(path); err == nil {
			return real
		}
		return path
	}
	for _, path := range paths {
		within := func(dir string) bool { return strings.HasPrefix(resolve(path)+"/", dir+"/") }
		if !within(dir) && !within(resolve(dir)) {
			beyond = append(beyond, resolve(path))
		}
	}
	return beyond
}

// checkUnit returns what the owner must change before the service could run. It never leaves root as the user.
func checkUnit(unit *systemd.Unit) error {
	var obstacles []error
	if unit.User == systemd.Root {
		unit.User = systemd.Account
		obstacles = append(obstacles, fmt.Errorf("the folder belongs to root, and a server must not run as root. Give it an account of its own:\n"+
			"  sudo useradd --system --home-dir %[2]q %[1]s; sudo chown -R %[1]s: %[2]q", unit.User, unit.Dir))
	}
	for _, path := range unit.Writable {
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			obstacles = append(obstacles, fmt.Errorf("the service cannot create %s; create it, and give it to %s", path, unit.User))
		}
	}
	if path := unit.Hidden(); path != "" {
		obstacles = append(obstacles, fmt.Errorf("%s is in a temporary folder, which the service cannot see; move it", path))
	} else if program.Temporary(unit.Program) {
		obstacles = append(obstacles, errors.New(`this program was built by "go run" and will not last; use "go install"`))
	}
	return errors.Join(obstacles...)
}

func installUnit(out io.Writer, unit systemd.Unit, text, unitDir, name string) error {
	if !regexp.MustCompile(`^\w[\w.-]*$`).MatchString(name) {
		return fmt.Errorf("%q cannot name a service; use letters, digits and hyphens", name)
	}
	path := filepath.Join(unitDir, name+".service")
	if existing, err := os.ReadFile(path); err == nil && !unit.Replaces(string(existing)) {
		return fmt.Errorf("%s exists, and was not written by mcsteward for this folder; choose another --name", path)
	}
	if err := atomicfile.Write(path, []byte(text), 0o644); errors.Is(err, fs.ErrPermission) {
		return fmt.Errorf("only root can write %s; run this again with sudo, or use --print", path)
	} else if err != nil {
		return err
	}
	fmt.Fprintf(out, "Wrote %s, which runs as %s. To start it now and at every boot:\n  sudo systemctl daemon-reload\n  sudo systemctl enable --now %s\n",
		path, unit.User, name)
	return nil
}
