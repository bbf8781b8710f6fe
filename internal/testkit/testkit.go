// Package testkit holds the few helpers that tests in many packages share.
package testkit

import (
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"
)

var startFolder = sync.OnceValues(os.Getwd)

// Root returns the folder that holds go.mod.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := startFolder()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	t.Fatalf("no go.mod above the working folder (%v)", err)
	return ""
}

// RealData returns a path among the real logs, saves, captures and reports in
// ../shared/data. They are not ours to ship, so the test is skipped without them.
func RealData(t testing.TB, elements ...string) string {
	t.Helper()
	dir := filepath.Join(Root(t), "..", "shared", "data")
	if _, err := os.Stat(dir); err != nil {
		t.Skip("needs real server data in ../shared/data, which is not part of this repository")
	}
	return filepath.Join(dir, filepath.Join(elements...))
}

// Patience is how long a test waits for something that should happen at once.
// It is generous because it only bounds a failure.
const Patience = 60 * time.Second

// Eventually fails the test unless holds becomes true within Patience.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Patience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// Check fails the test at once on an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// WriteFiles creates each file, by slash-separated name and content, below dir.
func WriteFiles(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		Check(t, os.MkdirAll(filepath.Dir(path), 0o755))
		Check(t, os.WriteFile(path, []byte(content), 0o644))
	}
}
