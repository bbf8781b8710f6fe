package upgrade

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/mcsteward/mcsteward/admin/diagnose"
	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/logs"
	"github.com/mcsteward/mcsteward/admin/plugins"
	"github.com/mcsteward/mcsteward/admin/status"
	"github.com/mcsteward/mcsteward/admin/upgrade/scratch"
	"github.com/mcsteward/mcsteward/admin/worlds"
	"github.com/mcsteward/mcsteward/wrapper"
	"github.com/mcsteward/mcsteward/wrapper/console"
	"github.com/mcsteward/mcsteward/wrapper/launch"
)

const (
	// copyMargin is left free beside the copy, for what its server writes.
	copyMargin = 512 << 20
	// longestCopyStart is when the start of a copy counts as hung.
	longestCopyStart = 10 * time.Minute
)

// A serverCopy is a throwaway copy of the server, which is put right before each start.
type serverCopy struct {
	dir     string
	source  *scratch.Source
	options launch.Options
	// world is the main world's path from the server folder.
	world string
}

func (u *Upgrader) planCopy(ctx context.Context) (*serverCopy, error) {
	dir := u.Folder.Dir()
	for _, sign := range []string{"velocity.toml", "modules.yml", "waterfall.yml"} {
		if _, err := u.Folder.Stat(sign); err == nil {
			return nil, errors.New("this is a proxy, whose copy would take the real one's address and reach its servers")
		}
	}
	c := &serverCopy{dir: u.path("copy"), options: u.Setup().Launch.WithoutScript(dir)}
	c.options.JVMFlags = slices.DeleteFunc(slices.Clone(c.options.JVMFlags), reachesOutside)
	var err error
	if c.world, err = mainWorldIn(u.Folder); err != nil {
		return nil, err
	}
	backups, _ := os.Stat(u.Backups.Library().Dir()) // There may be none yet.
	c.source, err = scratch.List(ctx, dir, func(name string, info fs.FileInfo) bool { return isNotCopied(name) || os.SameFile(info, backups) })
	if err != nil {
		return nil, err
	}
	free, err := folder.FreeSpace(filepath.Join(dir, folder.StateDir))
	if needed := c.source.Bytes + copyMargin; err == nil && free < needed {
		err = fmt.Errorf("a copy of the server needs %s, and %s is free", humanize.IBytes(uint64(needed)), humanize.IBytes(uint64(free)))
	}
	return c, err
}

// reachesOutside picks Java's flags that open a port or name a file to write.
func reachesOutside(flag string) bool {
	return slices.ContainsFunc([]string{
		"-Dcom.sun.management.", "-agentlib:jdwp", "-Xrunjdwp", "-Xlog", "-XX:HeapDumpPath", "-XX:ErrorFile", "-XX:StartFlightRecording", "-XX:OnError", "-XX:OnOutOfMemoryError",
	}, func(prefix string) bool { return strings.HasPrefix(flag, prefix) })
}

// isNotCopied picks what no start needs. Start scripts are among it, since one may go to the real folder by its whole path.
func isNotCopied(name string) bool {
	base := path.Base(name)
	return folder.IsPrivateName(base) || base == "session.lock" || base == "lost+found" ||
		slices.Contains([]string{"logs", "crash-reports", "debug", "backup", "backups", "simplebackups"}, name) ||
		name == base && slices.Contains([]string{".sh", ".command", ".bat", ".cmd", ".hprof"}, path.Ext(name))
}

// mainWorldIn returns the path of the main world from the server's folder, and fails if a setting puts any world elsewhere.
func mainWorldIn(server *folder.Folder) (main string, err error) {
	present, err := worlds.Find(server)
	for _, world := range slices.Backward(present) {
		if main, err = filepath.Rel(server.Dir(), world.Path); err != nil || !filepath.IsLocal(main) {
			return "", fmt.Errorf("the world %s is named by a path that leads out of the server's folder, so a copy of the server would open the real one", world.Name)
		}
	}
	return main, err
}

// A failure is how a start of the copy went wrong. Its zero value is a good start.
type failure struct {
	// kind is equal for failures that seem to have the same cause.
	kind     string
	findings []diagnose.Finding
}

// try starts the copy without some of its files, and returns once nothing of that server is left.
func (c *serverCopy) try(ctx context.Context, without map[string]bool, settle time.Duration) (failure, error) {
	if err := c.source.CopyTo(ctx, c.dir, without); err != nil {
		return failure{}, err
	}
	root, err := folder.Open(c.dir)
	if err != nil {
		return failure{}, err
	}
	defer root.Close()
	if world, err := mainWorldIn(root); err != nil {
		return failure{}, err
	} else if world != c.world {
		return failure{}, fmt.Errorf("the server's command line puts its world at %s, where a copy would not look for it", c.world)
	}
	command, err := launch.Find(ctx, c.dir, c.options)
	if err := cmp.Or(err, c.confine()); err != nil {
		return failure{}, err
	}
	feed := console.NewFeed()
	supervisor := wrapper.New(wrapper.Config{
		Dir: c.dir, Feed: feed, Command: func(context.Context) (launch.Command, error) { return command, nil },
		Policy: func() wrapper.Policy {
			return wrapper.Policy{Restart: wrapper.RestartNever, StopTimeout: 20 * time.Second, TermTimeout: 10 * time.Second}
		},
	})
	defer supervisor.Close()
	w := &watch{supervisor: supervisor, output: feed.Subscribe()}
	defer w.output.Close()
	if fault := w.run(ctx, nil, settle, longestCopyStart); fault == "" || ctx.Err() != nil {
		return failure{}, context.Cause(ctx)
	}
	return describeFailure(ctx, root, feed, supervisor.Status())
}

// confine keeps the copy on loopback and closes its other doors. Of repeated keys, the game takes the last.
func (c *serverCopy) confine() error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	_, port, _ := net.SplitHostPort(listener.Addr().String()) // It is well formed.
	listener.Close()
	file, err := os.OpenFile(filepath.Join(c.dir, "server.properties"), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString("\n\nserver-ip=127.0.0.1\nserver-port=" + port +
		"\nenable-rcon=false\nenable-query=false\nenable-jmx-monitoring=false\nmanagement-server-enabled=false\n")
	return errors.Join(err, file.Close(), c.dropRestartScript())
}

// dropRestartScript keeps a copy that hangs from running the script in spigot.yml, which starts the real server.
func (c *serverCopy) dropRestartScript() error {
	name := filepath.Join(c.dir, "spigot.yml")
	data, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	// Without the key it is ./start.sh, which the copy lacks.
	return os.WriteFile(name, bytes.ReplaceAll(data, []byte("restart-script"), []byte("unused-script")), 0o600)
}

func describeFailure(ctx context.Context, root *folder.Folder, feed *console.Feed, now wrapper.Status) (failure, error) {
	if !now.State.Down() {
		return failure{kind: "hang"}, nil
	} else if now.LastExit.Cause == wrapper.CausePortInUse {
		return failure{}, errors.New("another program took the copy's port; ask again")
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	found, err := diagnose.Doctor{
		Dir: root, Logs: logs.NewReader(ctx, root, feed, now.LastStarted), Plugins: plugins.NewInstalled(root),
		Status: func(context.Context) status.Report { return status.Report{Status: now} },
	}.Diagnose(ctx, "")
	failed := failure{kind: string(now.LastExit.Cause)}
	failed.findings = slices.DeleteFunc(found.Findings, func(f diagnose.Finding) bool { return f.Severity < diagnose.Fatal })
	// Without the fatal error's own words, the diagnosis guesses from whatever was logged last, which differs with the plugins.
	if len(failed.findings) > 0 && !strings.Contains(failed.findings[0].Cause, now.LastExit.String()) {
		top := failed.findings[0]
		failed.kind += " " + string(top.Kind) + " " + regexp.MustCompile(`\w+(?:Exception|Error)\b`).FindString(top.Evidence)
	}
	return failed, err
}
