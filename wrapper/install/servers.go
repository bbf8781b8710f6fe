package install

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/internal/download"
	"github.com/mcsteward/mcsteward/internal/sorting"
	"github.com/mcsteward/mcsteward/wrapper/launch"
)

const (
	paperProject   = "https://fill.papermc.io/v3/projects/paper"
	mojangManifest = "https://piston-meta.mojang.com/mc/game/version_manifest_v2.json"
	fabricVersions = "https://meta.fabricmc.net/v2/versions"
)

func chooseServer(ctx context.Context, from *source, kind, version, fabricLoader string) (chosen Build, err error) {
	switch kind {
	case "vanilla":
		chosen, err = chooseVanilla(ctx, from, version)
	case "fabric":
		chosen, err = chooseFabric(ctx, from, version, fabricLoader)
	default:
		chosen, err = choosePaper(ctx, from, version)
	}
	if err != nil {
		return Build{}, fmt.Errorf("finding a %s server to download: %w", kind, err)
	}
	chosen.Java = max(chosen.Java, launch.JavaForRelease(chosen.Release))
	return chosen, nil
}

func (b Build) adviceToPlayers() string {
	return "Players must pick Minecraft " + b.Release + " in their launcher."
}

// candidates returns the releases that version allows, newest first, out of those offered.
func candidates(offered []string, version string) ([]string, error) {
	if slices.Contains(offered, version) {
		return []string{version}, nil
	}
	finished := slices.DeleteFunc(slices.Clone(offered), func(release string) bool { return launch.ReleaseNumber(release) == nil })
	slices.SortFunc(finished, func(a, b string) int { return slices.Compare(launch.ReleaseNumber(b), launch.ReleaseNumber(a)) })
	newest := strings.Join(finished[:min(len(finished), 8)], ", ")
	switch version {
	case "latest":
	case "":
		finished = slices.DeleteFunc(finished, func(release string) bool { return !hasBotTables(release) })
	default:
		return nil, fmt.Errorf("there is none for release %q; the newest are %s", version, newest)
	}
	if len(finished) == 0 {
		return nil, fmt.Errorf("none of those offered (%s) suits; name one with --version", newest)
	}
	return finished, nil
}

func hasBotTables(release string) bool {
	protocol, known := gamedata.ProtocolOf(release)
	return known && slices.Contains(gamedata.Protocols(), protocol)
}

type paperBuild struct {
	ID        int
	Channel   string
	Downloads map[string]struct {
		URL       string
		Size      int64
		Checksums struct{ SHA256 string }
	}
}

func (b paperBuild) stable() bool { return b.Channel == "STABLE" || b.Channel == "RECOMMENDED" }

func choosePaper(ctx context.Context, from *source, version string) (Build, error) {
	project, err := list[struct{ Versions map[string][]string }](ctx, from, paperProject)
	if err != nil {
		return Build{}, err
	}
	var offered []string
	for _, family := range project.Versions {
		offered = append(offered, family...)
	}
	releases, err := candidates(offered, version)
	if err != nil {
		return Build{}, err
	}
	for _, release := range releases {
		builds, err := list[[]paperBuild](ctx, from, paperProject+"/versions/"+url.PathEscape(release)+"/builds")
		if err != nil && !errors.Is(err, download.ErrNotFound) {
			return Build{}, err
		}
		sorting.Sort(builds, func(a, b paperBuild) int { return b.ID - a.ID })
		if index := slices.IndexFunc(builds, paperBuild.stable); index >= 0 {
			return paperServer(ctx, from, release, builds[index], builds[:index])
		}
		if release == version && len(builds) > 0 {
			from.show.say("Paper has no stable build for " + release + " yet, so this is an experimental one. Keep backups.")
			return paperServer(ctx, from, release, builds[0], nil)
		}
	}
	return Build{}, fmt.Errorf("there is no stable build for %s", strings.Join(releases, ", "))
}

func paperServer(ctx context.Context, from *source, release string, build paperBuild, later []paperBuild) (Build, error) {
	about, err := list[struct {
		Version struct {
			Java struct{ Version struct{ Minimum int } }
		}
	}](ctx, from, paperProject+"/versions/"+url.PathEscape(release))
	jar, ok := build.Downloads["server:default"]
	if err == nil && !ok {
		err = fmt.Errorf("build %d of %s has no server jar", build.ID, release)
	}
	var laterSums []download.Checksum
	for _, other := range later {
		laterSums = append(laterSums, download.Checksum{Algorithm: download.SHA256, Hex: other.Downloads["server:default"].Checksums.SHA256})
	}
	return Build{
		File: download.File{
			Title: fmt.Sprintf("Paper %s build %d", release, build.ID), URL: jar.URL, Size: jar.Size,
			Checksum: download.Checksum{Algorithm: download.SHA256, Hex: jar.Checksums.SHA256},
		},
		jarName: "paper.jar", Release: release, Java: about.Version.Java.Version.Minimum, Experimental: !build.stable(), later: laterSums,
	}, err
}

func chooseVanilla(ctx context.Context, from *source, version string) (Build, error) {
	manifest, err := list[struct {
		Versions []struct{ ID, URL, SHA1 string }
	}](ctx, from, mojangManifest)
	if err != nil {
		return Build{}, err
	}
	var offered []string
	for _, entry := range manifest.Versions {
		offered = append(offered, entry.ID)
	}
	releases, err := candidates(offered, version)
	if err != nil {
		return Build{}, err
	}
	entry := manifest.Versions[slices.Index(offered, releases[0])]
	about, err := download.GetJSON[struct {
		Downloads struct {
			Server struct {
				URL, SHA1 string
				Size      int64
			}
		}
		JavaVersion struct{ MajorVersion int }
	}](ctx, from.client, entry.URL, download.Checksum{Algorithm: download.SHA1, Hex: entry.SHA1})
	jar := about.Downloads.Server
	if err == nil && jar.URL == "" {
		err = fmt.Errorf("release %s has no server jar", entry.ID)
	}
	return Build{
		File: download.File{
			Title: "the vanilla server " + entry.ID, URL: jar.URL, Size: jar.Size,
			Checksum: download.Checksum{Algorithm: download.SHA1, Hex: jar.SHA1},
		},
		jarName: "server.jar", Release: entry.ID, Java: about.JavaVersion.MajorVersion,
	}, err
}

type fabricVersion struct {
	Version string
	Stable  bool
}

// chooseFabric picks the launcher, which fetches the game on its first run. Fabric publishes no checksum for it.
// The loader is the newest stable one unless it is named.
func chooseFabric(ctx context.Context, from *source, version, loader string) (Build, error) {
	games, err := list[[]fabricVersion](ctx, from, fabricVersions+"/game")
	if err != nil {
		return Build{}, err
	}
	var offered []string
	for _, game := range games {
		offered = append(offered, game.Version)
	}
	releases, err := candidates(offered, version)
	if err != nil {
		return Build{}, err
	}
	if loader == "" {
		if loader, err = stableFabric(ctx, from, "loader"); err != nil {
			return Build{}, err
		}
	}
	installer, err := stableFabric(ctx, from, "installer")
	address := fmt.Sprintf("%s/loader/%s/%s/%s/server/jar", fabricVersions, url.PathEscape(releases[0]), url.PathEscape(loader), url.PathEscape(installer))
	return Build{
		File:    download.File{Title: "Fabric " + loader + " for " + releases[0], URL: address},
		jarName: "fabric-server.jar", Release: releases[0], Loader: loader,
	}, err
}

func stableFabric(ctx context.Context, from *source, part string) (string, error) {
	versions, err := list[[]fabricVersion](ctx, from, fabricVersions+"/"+part)
	if err != nil {
		return "", err
	}
	index := slices.IndexFunc(versions, func(v fabricVersion) bool { return v.Stable })
	if index < 0 {
		return "", fmt.Errorf("there is no stable %s", part)
	}
	return versions[index].Version, nil
}

// checkJar reads every entry, which verifies the archive's own checksums.
func checkJar(path string) error {
	archive, err := zip.OpenReader(path)
	if err == nil {
		defer archive.Close()
		err = unpackZip(&archive.Reader, func(e entry) error {
			_, err := io.Copy(io.Discard, e.content)
			return err
		})
	}
	if err != nil {
		return fmt.Errorf("the download is not a whole jar, and was not kept: %w", err)
	}
	return nil
}
