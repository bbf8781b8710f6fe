package app

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/plugins"
	"github.com/mcsteward/mcsteward/admin/plugins/installer"
	"github.com/mcsteward/mcsteward/wrapper/launch"
)

func (in *Instance) openPlugins(root *folder.Folder) {
	in.parts.Plugins = plugins.NewInstalled(root)
	in.parts.Plugins.Identify = (&serverIdentity{in: in}).identify
	in.parts.Installer = installer.New(in.parts.Plugins)
}

// serverIdentity finds out what plugins and mods are checked against.
type serverIdentity struct {
	in *Instance

	mu sync.Mutex
	// java is kept for the server's state that began at javaSince, since finding it may start a JVM.
	java      int
	javaSince time.Time
}

// identify goes by the jar that the next start will run, where that can be read, and else by the last start's log.
func (s *serverIdentity) identify(ctx context.Context) plugins.Server {
	software := s.in.parts.Monitor.Software(ctx)
	var target launch.Target
	if s.in.setup != nil {
		target, _ = launch.FindTarget(s.in.dir, s.in.setup().Launch) // Then the log decides.
	}
	flavour, build := software.Flavour, software.Build
	switch {
	case target.Kind == "paper":
		flavour = "Paper"
	case target.Kind == "fabric" && flavour == "Fabric":
		build = cmp.Or(target.Loader, build)
	case target.Kind == "fabric":
		flavour, build = "Fabric", target.Loader
	case target.Kind == "vanilla":
		flavour = cmp.Or(flavour, "vanilla")
	}
	server := plugins.ServerOf(flavour, build, cmp.Or(target.Release, software.Release))
	if software.Proxy && server.Loader == plugins.Paper {
		server.Loader = plugins.BungeeCord // Its forks announce names of their own too.
	}
	server.Java = s.javaRelease(ctx, target)
	return server
}

func (s *serverIdentity) javaRelease(ctx context.Context, target launch.Target) int {
	status := s.in.server.Status()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.java == 0 || !s.javaSince.Equal(status.Since) {
		s.java, s.javaSince = launch.JavaRelease(ctx, s.javaProgram(ctx, status.PID, target)), status.Since
	}
	return s.java
}

// javaProgram returns the java that runs the server, or would. It is "" if that cannot be seen.
func (s *serverIdentity) javaProgram(ctx context.Context, pid int, target launch.Target) string {
	isJava := func(program string) bool {
		return filepath.IsAbs(program) && strings.TrimSuffix(filepath.Base(program), ".exe") == "java"
	}
	if running, _ := os.Readlink(fmt.Sprintf("/proc/%d/exe", pid)); isJava(running) {
		return running
	} else if isJava(target.FixedJava) {
		return target.FixedJava
	} else if s.in.setup == nil {
		return ""
	}
	if command, err := s.in.setup().Find(ctx); err == nil && isJava(command.Args[0]) {
		return command.Args[0]
	}
	return ""
}
