//go:build peers && unix

package sqlitecopy

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

const check = `
import sqlite3, sys
for path in sys.argv[1:]:
    print(*sqlite3.connect(path).execute("SELECT (SELECT * FROM pragma_integrity_check), sum(money) FROM account").fetchone())
`

// Python's sqlite3 is SQLite's own C library, as in the drivers that plugins use.
func TestCopiesAreWholeWhileSQLiteWrites(t *testing.T) {
	const copies = 30
	for _, way := range []string{"wal stays", "wal reopens", "wal truncates", "delete stays", "persist reopens", "memory stays"} {
		t.Run(way, func(t *testing.T) {
			dir := t.TempDir()
			path := filepath.Join(dir, "db")
			writer := exec.Command("python3", append([]string{"testdata/writer.py", path}, strings.Fields(way)...)...)
			writer.Stderr = os.Stderr
			input, err := writer.StdinPipe()
			testkit.Check(t, err)
			defer input.Close()
			output, err := writer.StdoutPipe()
			testkit.Check(t, err)
			testkit.Check(t, writer.Start())
			bufio.NewScanner(output).Scan()
			arguments := []string{"-c", check}
			for i := range copies {
				arguments = append(arguments, fmt.Sprint(path, i))
				testkit.Check(t, Copy(t.Context(), path, fmt.Sprint(path, i)))
			}
			// The writer must not have noticed, and must have changed something.
			input.Close()
			testkit.Check(t, writer.Wait())
			verdicts, err := exec.Command("python3", append(arguments, path)...).CombinedOutput()
			if err != nil || string(verdicts) != strings.Repeat("ok 100000\n", copies+1) || testkit.ReadFile(t, dir, "db0") == testkit.ReadFile(t, dir, fmt.Sprint("db", copies-1)) {
				t.Errorf("%v: %s", err, verdicts)
			}
		})
	}
}
