//go:build unix

package install

import (
	"archive/tar"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/creack/pty"

	"github.com/mcsteward/mcsteward/internal/download"
	"github.com/mcsteward/mcsteward/test/testkit"
	"github.com/mcsteward/mcsteward/test/testkit/mirror"
)

// trial is an empty folder, and a mirror to fill it from.
type trial struct {
	Setup
	*mirror.Mirror
	output *strings.Builder
}

func newTrial(t *testing.T) *trial {
	dir, output := t.TempDir(), &strings.Builder{}
	tr := &trial{Setup{Dir: dir, StateDir: filepath.Join(dir, ".mcsteward"), AcceptEULA: true, Out: output}, mirror.Start(t, "#!/bin/sh\n"), output}
	t.Setenv(download.MirrorVariable, tr.URL)
	return tr
}

// files lists everything in the folder but folders.
func (tr *trial) files(t *testing.T) string {
	var names []string
	testkit.Check(t, fs.WalkDir(os.DirFS(tr.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if !entry.IsDir() {
			names = append(names, name)
		}
		return err
	}))
	return strings.Join(names, " ")
}

func TestInstallsEachTypeWithItsJava(t *testing.T) {
	for _, c := range []struct{ kind, version, jarName, served, says, release string }{
		{"", "", "paper.jar", mirror.PaperJar, "Paper 26.1.1 build 30", "26.1.1"},
		{"paper", "1.21.4", "paper.jar", mirror.PaperJar, "build 232", "1.21.4"},
		{"paper", "26.1.2", "paper.jar", mirror.PaperJar, "experimental", "26.1.2"},
		{"paper", "latest", "paper.jar", mirror.PaperJar, "build 5", "26.3"},
		{"vanilla", "", "server.jar", mirror.VanillaJar, "vanilla", "26.1.2"},
		{"vanilla", "25w45a", "server.jar", mirror.VanillaJar, "vanilla", "25w45a"},
		{"fabric", "", "fabric-server.jar", mirror.FabricJar, "Fabric 0.18.4", "26.1.2"},
	} {
		t.Run(c.kind+c.version, func(t *testing.T) {
			tr := newTrial(t)
			tr.Type, tr.Version = c.kind, c.version
			tr.Break("/api.adoptium.net/v3/assets/latest/25/hotspot", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, mirror.Assets, http.StatusFound) })
			testkit.Check(t, tr.Prepare(t.Context()))
			testkit.Contains(t, tr.output.String(), c.says, "100%", "Players must pick Minecraft "+c.release+" ")
			testkit.Contains(t, testkit.ReadFile(t, tr.Dir, "eula.txt"), "\neula=true\n")
			if testkit.ReadFile(t, tr.Dir, c.jarName) != tr.File(c.served) || tr.Needed() {
				t.Errorf("the folder holds %s", tr.files(t))
			}
			command, err := tr.Command(t.Context())
			testkit.Check(t, err)
			testkit.Contains(t, command.String(), "/.mcsteward/java/temurin-", "/bin/java -Xmx", " -jar "+c.jarName+" nogui")
			if info, err := os.Stat(command.Java); err != nil || info.Mode()&0o100 == 0 {
				t.Errorf("java is not executable (%v)", err)
			}
			testkit.Contains(t, tr.Requests(), "&image_type=jre")
			testkit.Lacks(t, tr.files(t), "downloads")

			before := tr.Requests()
			if testkit.Check(t, tr.Prepare(t.Context())); tr.Requests() != before {
				t.Error("a second run downloaded again")
			}
		})
	}
}

func TestBrokenDownloadLeavesNothingAndTheNextRunMendsIt(t *testing.T) {
	faults := map[string]func(content string) http.HandlerFunc{
		"one wrong byte": func(content string) http.HandlerFunc {
			return func(w http.ResponseWriter, _ *http.Request) {
				spoiled := []byte(content)
				spoiled[max(strings.Index(content, "Main-Class"), 20)]++
				_, _ = w.Write(spoiled)
			}
		},
		"cut off": func(content string) http.HandlerFunc {
			return func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Length", strconv.Itoa(len(content)))
				_, _ = io.WriteString(w, content[:len(content)/2])
			}
		},
		"a portal's page": func(string) http.HandlerFunc {
			return func(w http.ResponseWriter, _ *http.Request) {
				_, _ = io.WriteString(w, strings.Repeat("<p>Sign in</p>", 999))
			}
		},
		"an outage": func(string) http.HandlerFunc {
			return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) }
		},
	}
	for path, kind := range map[string]string{mirror.PaperJar: "paper", mirror.VanillaJar: "vanilla", mirror.FabricJar: "fabric", mirror.Runtime: "paper", mirror.Assets: "vanilla"} {
		tr := newTrial(t)
		tr.Type = kind
		tr.Break("/api.adoptium.net/v3/assets/latest/25/hotspot", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, mirror.Assets, http.StatusFound) })
		for name, fault := range faults {
			if path == mirror.Assets && name == "one wrong byte" {
				continue // A listing has no checksum.
			}
			tr.Break(path, fault(tr.File(path)))
			if err := tr.Prepare(t.Context()); err == nil || tr.files(t) != "" {
				t.Fatalf("%s at %s gave %v, and left %s", name, path, err, tr.files(t))
			}
		}
		tr.Break(path, nil)
		testkit.Check(t, tr.Prepare(t.Context()))
	}
}

func TestRuntimeIsUnpackedInItsFolderOnly(t *testing.T) {
	java := mirror.Member{Header: tar.Header{Name: "jre/bin/java", Mode: 0o755}}
	for name, header := range map[string]tar.Header{
		"a path that climbs":  {Name: "../../../escaped"},
		"a link that climbs":  {Name: "jre/lib", Typeflag: tar.TypeSymlink, Linkname: "../../.."},
		"a hard link outside": {Name: "jre/lib", Typeflag: tar.TypeLink, Linkname: "../../lock"},
		"a named pipe":        {Name: "jre/release", Typeflag: tar.TypeFifo},
	} {
		tr := newTrial(t)
		tr.SetRuntime(java, mirror.Member{Header: header})
		if err := tr.Prepare(t.Context()); err == nil || tr.files(t) != "" {
			t.Errorf("%s gave %v, and left %s", name, err, tr.files(t))
		}
	}
}

func TestRefusals(t *testing.T) {
	for want, arrange := range map[string]func(*trial){
		"run again with --accept-eula":                                  func(tr *trial) { tr.AcceptEULA = false },
		`unknown server type "forge"`:                                   func(tr *trial) { tr.Type = "forge" },
		`none for release "1.99"; the newest are 26.3, 26.1.2, 26.1.1,`: func(tr *trial) { tr.Version = "1.99" },
		`holds the world "survival" but no server jar`: func(tr *trial) {
			testkit.WriteFiles(t, tr.Dir, map[string]string{"survival/level.dat": ""})
		},
		"MCSTEWARD_MIRROR: ftp://127.0.0.1 is not an https address": func(*trial) { t.Setenv(download.MirrorVariable, "ftp://127.0.0.1") },
	} {
		tr := newTrial(t)
		arrange(tr)
		testkit.Fails(t, tr.Prepare(t.Context()), want)
		testkit.Lacks(t, tr.files(t)+tr.Requests(), ".jar", "eula.txt")
	}
}

func TestEULAPrompt(t *testing.T) {
	for answer, accepted := range map[string]bool{"y\n": true, " YES \n": true, "\n": false, "no\n": false, "\x04": false} {
		tr := newTrial(t)
		keyboard, terminal, err := pty.Open()
		testkit.Check(t, err)
		tr.AcceptEULA, tr.In = false, terminal
		_, err = keyboard.WriteString(answer)
		testkit.Check(t, err)
		err = tr.Prepare(t.Context())
		testkit.Contains(t, tr.output.String(), eulaURL)
		if (err == nil) != accepted || hasConsent(tr.Dir) != accepted || !accepted && tr.Requests() != "" {
			t.Errorf("the answer %q gave %v, and left %s", answer, err, tr.files(t))
		}
		testkit.Check(t, errors.Join(keyboard.Close(), terminal.Close()))
	}
}

func TestExistingServerKeepsItsEULAUnlessAsked(t *testing.T) {
	for before, after := range map[string]string{
		"#By changing the setting below\neula=false\n": "#By changing the setting below\neula=true\n",
		"\ufeffeula = FALSE\r\n":                       "eula = true\n",
		"eula=TRUE\r\n":                                "eula=TRUE\r\n",
		"eula=":                                        "eula=\neula=true\n",
		"":                                             "eula=true\n",
	} {
		tr := newTrial(t)
		testkit.WriteFiles(t, tr.Dir, map[string]string{"old.jar": tr.File(mirror.PaperJar), "eula.txt": before})
		for _, tr.AcceptEULA = range []bool{false, true} {
			testkit.Check(t, tr.Prepare(t.Context()))
			if got, want := testkit.ReadFile(t, tr.Dir, "eula.txt"), map[bool]string{false: before, true: after}[tr.AcceptEULA]; got != want {
				t.Errorf("%q became %q, want %q", before, got, want)
			}
		}
		if tr.files(t) != "eula.txt old.jar" {
			t.Errorf("the folder holds %s", tr.files(t))
		}
	}
}
