package install

import (
	"context"
	"encoding/hex"
	"errors"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/internal/download"
	"github.com/mcsteward/mcsteward/wrapper/launch"
)

// Build is a server jar that can be downloaded.
type Build struct {
	File    download.File
	Release string
	// Loader is the version of Fabric's loader.
	Loader string
	// Java is the oldest release that runs it.
	Java int
	// Experimental tells that its release has no stable build yet.
	Experimental bool

	jarName string
	// later are the checksums of the release's builds after this one, none of which is stable.
	later []download.Checksum
}

// FindBuild returns the newest stable build of a kind of server from Types. version is a release or "latest".
func FindBuild(ctx context.Context, kind, version string) (Build, error) {
	from, err := newSource("", report{})
	if err != nil {
		return Build{}, err
	}
	defer from.client.Close()
	return chooseServer(ctx, from, kind, version, "")
}

// IsCoveredBy reports whether the jar that target describes, and that has this content, is b or a later build of its release.
func (b Build) IsCoveredBy(target launch.Target, content []byte) bool {
	if b.Loader != "" {
		order, ok := launch.CompareReleases(target.Loader, b.Loader)
		return target.Release == b.Release && ok && order >= 0
	}
	return slices.ContainsFunc(append(b.later, b.File.Checksum), func(sum download.Checksum) bool {
		digest := sum.Algorithm.New()
		digest.Write(content)
		return strings.EqualFold(hex.EncodeToString(digest.Sum(nil)), sum.Hex)
	})
}

// Fetch downloads b into the folder dir, and returns its path. With withJava it also installs a Java if none suits.
// It changes nothing that the present server uses. say hears the progress.
func (s Setup) Fetch(ctx context.Context, b Build, dir string, withJava bool, say func(string)) (string, error) {
	from, err := newSource(dir, report{note: say})
	if err != nil {
		return "", err
	}
	defer from.client.Close()
	return s.fetch(ctx, from, b, withJava)
}

func (s Setup) fetch(ctx context.Context, from *source, b Build, withJava bool) (string, error) {
	staged, err := from.download(ctx, b.File)
	if err == nil {
		err = checkJar(staged)
	}
	if err == nil && withJava {
		err = launch.CheckJava(ctx, b.Java, s.launchOptions())
	}
	if missing, ok := errors.AsType[*launch.NoJavaError](err); ok {
		err = s.installJava(ctx, from, missing)
	}
	return staged, err
}

// LacksJava reports whether Fetch would have to install a Java for b.
func (s Setup) LacksJava(ctx context.Context, b Build) bool {
	return launch.CheckJava(ctx, b.Java, s.launchOptions()) != nil
}
