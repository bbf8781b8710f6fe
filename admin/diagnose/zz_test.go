package diagnose

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestZZ(t *testing.T) {
	names, _ := filepath.Glob(os.Getenv("ZZ"))
	for _, n := range names {
		b, _ := os.ReadFile(n)
		at := "logs/latest.log"
		if strings.HasSuffix(n, ".txt") {
			at = "crash-reports/crash-server.txt"
		}
		d := diagnose(t, stopped(), map[string]string{at: string(b)}, nil)
		fmt.Println("##", filepath.Base(n), len(d.Findings), d.Notes)
		for _, f := range d.Findings[:min(3, len(d.Findings))] {
			fmt.Println("   ", f.String(), "||", clip(f.Evidence, 130))
		}
	}
}
