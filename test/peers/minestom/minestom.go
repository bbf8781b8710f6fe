// Package minestom builds the Java server in this folder and puts it in a test's
// server folder. It needs Maven and a JDK 25, so its callers take the peers tag.
// README.md lists the server's commands and settings.
package minestom

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/gofrs/flock"

	"github.com/mcsteward/mcsteward/test/testkit"
)

// Releases are those for which the server can be built. Each is a profile in pom.xml.
var Releases = []string{"1.21.11", "26.1", "26.2"}

// Install writes server.jar into dir, and returns the command that starts it there.
// The server reads server.properties, and takes its land from the folder "world" if that has regions.
func Install(t testing.TB, dir, release string) []string {
	t.Helper()
	testkit.WriteFiles(t, dir, map[string]string{"server.jar": testkit.ReadFile(t, build(t, release))})
	// A test's server lives for seconds, so a quick start counts for more than quick code.
	return []string{Java(t), "-Xmx768M", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-jar", "server.jar", "nogui"}
}

// CopyWorld makes a writable copy of the world folder from as the world of the server in dir.
func CopyWorld(t testing.TB, dir, from string) {
	t.Helper()
	testkit.Check(t, os.CopyFS(filepath.Join(dir, "world"), os.DirFS(from)))
}

// Java returns the path of the java program that runs the server.
func Java(t testing.TB) string { return filepath.Join(jdk(t), "bin", "java") }

var fromRelease25 = regexp.MustCompile(`JAVA_VERSION="(2[5-9]|[3-9]\d)`)

// jdk returns JAVA_HOME if it will do, or else a JDK in the folder that Linux distributions use.
func jdk(t testing.TB) string {
	t.Helper()
	installed, _ := filepath.Glob("/usr/lib/jvm/*") // The pattern is well formed.
	for _, home := range append([]string{os.Getenv("JAVA_HOME")}, installed...) {
		release, _ := os.ReadFile(filepath.Join(home, "release")) // A folder without it is passed over.
		if _, err := exec.LookPath(filepath.Join(home, "bin", "javac")); err == nil && fromRelease25.Match(release) {
			return home
		}
	}
	t.Fatal("the Java server needs a JDK 25 or later; set JAVA_HOME to one")
	return ""
}

// build returns the path of the release's jar. It runs Maven only if the sources have changed.
func build(t testing.TB, release string) string {
	t.Helper()
	project := testkit.Peers(t, "minestom")
	output := filepath.Join(project, "target", release)
	jar, stamp := filepath.Join(output, "server.jar"), filepath.Join(output, "sources.sha256")

	// The tests of several packages may want it at once.
	testkit.Check(t, os.MkdirAll(filepath.Dir(output), 0o755))
	lock := flock.New(filepath.Join(project, "target", "lock"))
	testkit.Check(t, lock.Lock())
	defer lock.Close()

	sources := hashSources(t, project)
	if built, _ := os.ReadFile(stamp); string(built) == sources { // Without a stamp it is built.
		return jar
	}
	testkit.Check(t, os.RemoveAll(output))
	maven := exec.CommandContext(t.Context(), "mvn", "--batch-mode", "--quiet", "--activate-profiles", release, "package")
	maven.Dir = project
	maven.Env = append(os.Environ(), "JAVA_HOME="+jdk(t), "MAVEN_OPTS="+os.Getenv("MAVEN_OPTS")+" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
	if said, err := maven.CombinedOutput(); err != nil {
		t.Fatalf("building the Java server for %s: %v\n%s", release, err, said)
	}
	testkit.Check(t, os.WriteFile(stamp, []byte(sources), 0o644))
	return jar
}

// hashSources includes the project's path, because the jar names its libraries by it.
func hashSources(t testing.TB, project string) string {
	t.Helper()
	hash := sha256.New()
	fmt.Fprintln(hash, project, testkit.ReadFile(t, project, "pom.xml"))
	testkit.Check(t, filepath.WalkDir(filepath.Join(project, "src"), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			fmt.Fprintln(hash, path, testkit.ReadFile(t, path))
		}
		return err
	}))
	return fmt.Sprintf("%x", hash.Sum(nil))
}
