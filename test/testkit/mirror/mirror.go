// Package mirror is a mirror of the download services for tests. It listens
// on loopback, and answers in the forms that each service documents.
package mirror

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"
)

// Java is the release that every server here needs. No machine has it installed.
const Java = 99

// The paths of the large files.
const (
	PaperJar   = "/fill-data.papermc.io/v1/objects/0a1b/paper.jar"
	VanillaJar = "/piston-data.mojang.com/v1/objects/2c3d/server.jar"
	FabricJar  = "/meta.fabricmc.net/v2/versions/loader/26.1.2/0.18.4/1.1.0/server/jar"
	Runtime    = "/github.com/adoptium/temurin99-binaries/releases/download/jre.tar.gz"
	// Assets lists the runtimes.
	Assets = "/api.adoptium.net/v3/assets/latest/99/hotspot"
)

// Mirror is safe for concurrent use.
type Mirror struct {
	// URL is the value for MCSTEWARD_MIRROR.
	URL string

	mu       sync.Mutex
	files    map[string]string
	faults   map[string]http.HandlerFunc
	requests []string
	projects []Project
	// api answers for Modrinth and Hangar.
	api *http.ServeMux
}

// Start serves until the test ends. The runtime's "java" is the shell script given.
func Start(t testing.TB, javaScript string) *Mirror {
	m := &Mirror{files: map[string]string{}, faults: map[string]http.HandlerFunc{}}
	m.api = m.repositories()
	m.addPaper()
	m.addVanilla()
	m.addFabric()
	m.SetRuntime(
		Member{Header: tar.Header{Name: "jdk-99+1-jre/bin/java", Mode: 0o755}, Content: javaScript},
		Member{Header: tar.Header{Name: "jdk-99+1-jre/release"}, Content: `JAVA_VERSION="99.0.1"`},
		Member{Header: tar.Header{Name: "jdk-99+1-jre/legal/release", Typeflag: tar.TypeSymlink, Linkname: "../release"}},
	)
	server := httptest.NewServer(http.HandlerFunc(m.serve))
	t.Cleanup(server.Close)
	m.URL = server.URL
	return m
}

func (m *Mirror) serve(w http.ResponseWriter, r *http.Request) {
	m.mu.Lock()
	m.requests = append(m.requests, r.URL.RequestURI())
	content, found := m.files[r.URL.Path]
	fault := m.faults[r.URL.Path]
	m.mu.Unlock()
	switch agent := r.UserAgent(); {
	case !strings.HasPrefix(agent, "mcsteward/") || !strings.Contains(agent, "https://"):
		http.Error(w, "name your program and a contact", http.StatusForbidden)
	case fault != nil:
		fault(w, r)
	case !found:
		m.api.ServeHTTP(w, r)
	default:
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(content))
	}
}

// File returns what is served at path.
func (m *Mirror) File(path string) string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.files[path]
}

// Break has fault answer for path, or mends it if fault is nil.
func (m *Mirror) Break(path string, fault http.HandlerFunc) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.faults[path] = fault
}

// Requests returns the paths asked for so far, one a line.
func (m *Mirror) Requests() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return strings.Join(m.requests, "\n")
}

// addPaper offers 26.3, which has no embedded bot tables, and 26.1.2, which has no stable build.
func (m *Mirror) addPaper() {
	const project = "/fill.papermc.io/v3/projects/paper"
	m.files[PaperJar] = jar("io.papermc.paperclip.Main")
	m.files[project] = `{"project":{"id":"paper","name":"Paper"},"versions":{"26.3":["26.3","26.3-rc-1"],"26.1":["26.1.2","26.1.1"],"1.21":["1.21.11","1.21.4"]}}`
	build := func(id int, channel string) string {
		return fmt.Sprintf(`{"id":%d,"channel":%q,"commits":[],"downloads":{"server:default":{"name":"paper.jar","checksums":{"sha256":"%x"},"size":%d,"url":"https:/%s"}}}`,
			id, channel, sha256.Sum256([]byte(m.files[PaperJar])), len(m.files[PaperJar]), PaperJar)
	}
	for release, builds := range map[string][]string{
		"26.3": {build(5, "RECOMMENDED")}, "26.1.2": {build(2, "BETA"), build(1, "ALPHA")},
		"26.1.1": {build(31, "BETA"), build(30, "STABLE"), build(29, "STABLE")}, "1.21.4": {build(232, "STABLE")},
	} {
		m.files[project+"/versions/"+release] = fmt.Sprintf(`{"version":{"id":%q,"java":{"version":{"minimum":%d},"flags":{"recommended":[]}}},"builds":[]}`, release, Java)
		m.files[project+"/versions/"+release+"/builds"] = "[" + strings.Join(builds, ",") + "]"
	}
}

func (m *Mirror) addVanilla() {
	const details = "/piston-meta.mojang.com/v1/packages/4e5f/release.json"
	m.files[VanillaJar] = jar("net.minecraft.bundler.Main")
	m.files[details] = fmt.Sprintf(`{"downloads":{"server":{"sha1":"%x","size":%d,"url":"https:/%s"}},"javaVersion":{"component":"java-runtime","majorVersion":%d}}`,
		sha1.Sum([]byte(m.files[VanillaJar])), len(m.files[VanillaJar]), VanillaJar, Java)
	var versions []string
	for _, id := range []string{"26.4-snapshot-1", "26.3", "26.1.2", "25w45a", "1.21.11"} {
		versions = append(versions, fmt.Sprintf(`{"id":%q,"url":"https:/%s","sha1":"%x"}`, id, details, sha1.Sum([]byte(m.files[details]))))
	}
	m.files["/piston-meta.mojang.com/mc/game/version_manifest_v2.json"] = `{"latest":{"release":"26.3"},"versions":[` + strings.Join(versions, ",") + "]}"
}

func (m *Mirror) addFabric() {
	const versions = "/meta.fabricmc.net/v2/versions/"
	m.files[FabricJar] = jar("net.fabricmc.installer.ServerLauncher")
	m.files[versions+"game"] = `[{"version":"26.4-snapshot-1","stable":false},{"version":"26.3","stable":true},{"version":"26.1.2","stable":true}]`
	m.files[versions+"loader"] = `[{"separator":".","version":"0.19.0","stable":false},{"separator":".","version":"0.18.4","stable":true}]`
	m.files[versions+"installer"] = `[{"version":"1.1.0","stable":true},{"version":"1.0.3","stable":false}]`
}

// Member is a file in the runtime's archive.
type Member struct {
	tar.Header
	Content string
}

// SetRuntime publishes a runtime made of members, with its right checksum.
func (m *Mirror) SetRuntime(members ...Member) {
	var packed bytes.Buffer // Writing to it cannot fail.
	compressor := gzip.NewWriter(&packed)
	archive := tar.NewWriter(compressor)
	for _, member := range members {
		member.Size = int64(len(member.Content))
		_ = archive.WriteHeader(&member.Header)
		_, _ = io.WriteString(archive, member.Content)
	}
	archive.Close()
	compressor.Close()
	m.mu.Lock()
	defer m.mu.Unlock()
	m.files[Runtime] = packed.String()
	m.files[Assets] = fmt.Sprintf(`[{"release_name":"jdk-99+1","binary":{"image_type":"jre","package":{"name":"jre.tar.gz","link":"https:/%s","size":%d,"checksum":"%x"}}}]`,
		Runtime, packed.Len(), sha256.Sum256(packed.Bytes()))
}

func jar(mainClass string) string {
	var packed bytes.Buffer // Writing to it cannot fail.
	archive := zip.NewWriter(&packed)
	for name, content := range map[string]string{
		"META-INF/MANIFEST.MF": "Main-Class: " + mainClass + "\n",
		"version.json":         fmt.Sprintf(`{"java_version":%d}`, Java),
	} {
		entry, _ := archive.CreateHeader(&zip.FileHeader{Name: name})
		_, _ = io.WriteString(entry, content)
	}
	archive.Close()
	return packed.String()
}
