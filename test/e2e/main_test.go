// Package e2e tests mcsteward through its built binary, as its users meet it.
package e2e

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"sync"
	"testing"

	_ "github.com/mcsteward/mcsteward/cmd" // A change to the program must void cached results.
	"github.com/mcsteward/mcsteward/test/testkit"
)

// buildDir holds what the tests build; TestMain removes it.
var buildDir string

var testsAtOnce = 4

func TestMain(m *testing.M) {
	var err error
	if buildDir, err = os.MkdirTemp("", "mcsteward-e2e"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer os.RemoveAll(buildDir)
	// These tests mostly wait, so more run at once than there are cores. The command line overrides it.
	_ = flag.Set("test.parallel", strconv.Itoa(max(testsAtOnce, runtime.GOMAXPROCS(0)))) // The flag exists.
	m.Run()
}

var builds sync.Map // package path to func() (string, error)

// build compiles a main package of this module, once, and returns the program's path.
func build(t testing.TB, pkg string) string {
	t.Helper()
	root := testkit.Root(t)
	once, _ := builds.LoadOrStore(pkg, sync.OnceValues(func() (string, error) {
		program := filepath.Join(buildDir, filepath.Base(pkg))
		if runtime.GOOS == "windows" {
			program += ".exe"
		}
		command := exec.Command("go", "build", "-ldflags=-w", "-o", program, pkg)
		command.Dir = root
		if output, err := command.CombinedOutput(); err != nil {
			return "", fmt.Errorf("building %s: %w\n%s", pkg, err, output)
		}
		return program, nil
	}))
	program, err := once.(func() (string, error))()
	testkit.Check(t, err)
	return program
}

// binary returns the path of mcsteward.
func binary(t testing.TB) string { return build(t, "./cmd/mcsteward") }
