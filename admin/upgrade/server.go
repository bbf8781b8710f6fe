package upgrade

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/mcsteward/mcsteward/internal/job"
	"github.com/mcsteward/mcsteward/wrapper/install"
	"github.com/mcsteward/mcsteward/wrapper/launch"
)

var errNoSetup = errors.New("mcsteward does not launch this server from a jar in its folder, so it cannot tell how it is started")

// ServerPlan is an upgrade of the server's jar that has been worked out. Making one changes nothing.
type ServerPlan struct {
	From launch.Target
	To   install.Build
	// UpToDate tells that the jar is To, or a later build of its release.
	UpToDate bool
	// Converts tells that To is not the release that saved the world.
	Converts bool
	// NeedsJava tells that a Java runtime must be downloaded too.
	NeedsJava bool
	// Obstacle, unless nil, is why the upgrade cannot be made until the owner has changed something.
	Obstacle error

	world worldRelease
	setup install.Setup
}

// PlanServer looks up the newest stable build of version, which is a release, "latest", or "" for the present release.
func (u *Upgrader) PlanServer(ctx context.Context, version string) (plan ServerPlan, err error) {
	if u.Setup == nil {
		return plan, errNoSetup
	}
	plan.setup, plan.world = u.Setup(), u.readWorldRelease()
	if plan.From, err = launch.FindTarget(u.Folder.Dir(), plan.setup.Launch); errors.Is(err, launch.ErrNoJar) {
		return plan, fmt.Errorf("%w. Paper, vanilla and Fabric can be upgraded, once server.jar in config.yml names the jar; Forge and NeoForge need their own installers", err)
	} else if err != nil {
		return plan, fmt.Errorf("the server's jar cannot be read: %w", err)
	} else if plan.From.Kind == "" {
		return plan, fmt.Errorf("%s is not Paper, vanilla or Fabric, and only those can be downloaded. Put the new jar in its place by hand: the next start makes a backup first", plan.From.Jar)
	}
	content, err := u.Folder.ReadFile(plan.jarPath(), maxFileBytes)
	if err != nil {
		return plan, err
	}
	if version = cmp.Or(strings.TrimSpace(version), plan.From.Release, plan.world.release); version == "" {
		return plan, fmt.Errorf("%s does not say which release it is; give version", plan.From.Jar)
	}
	if strings.EqualFold(version, "latest") {
		version = "latest"
	}
	if plan.To, err = install.FindBuild(ctx, plan.From.Kind, version); err != nil {
		return plan, err
	}
	if plan.world.compare(plan.To.Release, 0) < 0 {
		return plan, plan.tooOld()
	} else if order, _ := launch.CompareReleases(plan.To.Release, plan.From.Release); order < 0 && plan.world.isUnknown() {
		return plan, fmt.Errorf("%s does not say which release last saved it. That may be the present %s, and then the older %s would damage it", plan.world.world, plan.From.Release, plan.To.Release)
	}
	plan.UpToDate = plan.To.IsCoveredBy(plan.From, content)
	plan.Converts = plan.To.Release != cmp.Or(plan.world.release, plan.From.Release)
	if err := plan.From.CheckJava(ctx, u.Folder.Dir(), plan.To.Java); err != nil {
		plan.Obstacle = fmt.Errorf("%w. The owner can name a newer Java in server.java, server.command or the start script, "+
			`or leave the choice to mcsteward, which downloads one for a bare jar or a script that runs plain "java"`, err)
	}
	if plan.Converts && plan.Obstacle == nil {
		_, plan.Obstacle = u.Backups.CheckConversion(ctx) // The job gives the notes.
	}
	plan.NeedsJava = plan.From.FixedJava == "" && plan.setup.LacksJava(ctx, plan.To)
	return plan, nil
}

func (p ServerPlan) jarPath() string {
	if relative, err := filepath.Rel(p.setup.Dir, p.From.Jar); err == nil && filepath.IsAbs(p.From.Jar) {
		return relative
	}
	return p.From.Jar
}

func (p ServerPlan) tooOld() error {
	return fmt.Errorf("%s was last saved by release %s, and the older %s would damage it. The way back to an older release is a backup from before the world was converted",
		p.world.world, p.world.release, p.To.Release)
}

// Change returns the change that replaces the jar. The new one takes the old one's name, so that whatever names it goes on working.
func (p ServerPlan) Change() Change {
	change := Change{Reason: "upgrade", Title: "the upgrade to " + p.To.File.Title, Stage: p.stage}
	if p.Converts {
		change.NewRelease = p.To.Release
	}
	return change
}

func (p ServerPlan) stage(ctx context.Context, j *job.Job, dir string) ([]File, error) {
	staged, err := p.setup.Fetch(ctx, p.To, dir, p.NeedsJava, j.Note)
	if err != nil {
		return nil, err
	}
	// Snapshots and pre-releases have no order by name, so the jar itself must tell.
	got, err := launch.FindTarget(dir, launch.Options{Jar: staged})
	switch {
	case err != nil:
		return nil, err
	case p.world.compare(p.To.Release, got.DataVersion) < 0:
		return nil, p.tooOld()
	case p.Converts && p.world.release != "" && p.world.compare(p.To.Release, got.DataVersion) == 0 && got.DataVersion == 0 && !p.followsPreRelease():
		return nil, fmt.Errorf("it cannot be told whether %s is newer than %s, which last saved the world", p.To.Release, p.world.release)
	}
	return []File{{Path: p.jarPath(), From: staged}}, nil
}

// followsPreRelease reports whether the world is of a pre-release, such as 26.1-rc-1, and the build of that release or a later one.
func (p ServerPlan) followsPreRelease() bool {
	base, _, _ := strings.Cut(strings.ReplaceAll(p.world.release, " ", "-"), "-")
	order, ok := launch.CompareReleases(p.To.Release, base)
	return ok && order >= 0
}
