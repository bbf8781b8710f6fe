//go:build long && linux

package e2e

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

// vitals are what a leak would make grow.
type vitals struct{ goroutines, descriptors, sessions, heapMiB, residentMiB float64 }

func (v vitals) String() string {
	return fmt.Sprintf("%.0f goroutines, %.0f descriptors, %.0f sessions, heap %.1f MiB, resident %.1f MiB",
		v.goroutines, v.descriptors, v.sessions, v.heapMiB, v.residentMiB)
}

func figureOf(t testing.TB, text, name string) float64 {
	t.Helper()
	match := regexp.MustCompile(`(?m)^` + name + `\s+(\S+)`).FindStringSubmatch(text)
	if match == nil {
		t.Fatalf("no %s in:\n%s", name, text)
	}
	figure, err := strconv.ParseFloat(match[1], 64)
	testkit.Check(t, err)
	return figure
}

func (s *steward) vitals() vitals {
	s.t.Helper()
	web := s.transport(tokenOf("observer")).HTTPClient
	defer web.CloseIdleConnections()
	response, err := web.Get(s.origin() + "/metrics")
	testkit.Check(s.t, err)
	defer response.Body.Close()
	metrics, err := io.ReadAll(response.Body)
	testkit.Check(s.t, err)
	proc := fmt.Sprint("/proc/", s.cmd.Process.Pid)
	descriptors, err := os.ReadDir(proc + "/fd")
	testkit.Check(s.t, err)
	return vitals{
		goroutines:  figureOf(s.t, string(metrics), "mcsteward_goroutines"),
		sessions:    figureOf(s.t, string(metrics), "mcsteward_sessions"),
		heapMiB:     figureOf(s.t, string(metrics), "mcsteward_heap_bytes") / (1 << 20),
		residentMiB: figureOf(s.t, testkit.ReadFile(s.t, proc, "status"), "VmRSS:") / (1 << 10),
		descriptors: float64(len(descriptors)),
	}
}
