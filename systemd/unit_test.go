package systemd

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/test/testkit"
	"github.com/mcsteward/mcsteward/wrapper"
)

func TestPackagedUnitIsTheDefaultOne(t *testing.T) {
	policy := wrapper.DefaultPolicy()
	unit := Unit{Program: "/usr/bin/mcsteward", Args: []string{"run"}, Dir: "/var/lib/mcsteward", User: Account, StopTime: policy.StopTimeout + policy.TermTimeout}
	if text, err := unit.Render(); err != nil || text != packaged {
		t.Errorf("got %v and\n%s", err, text)
	}
}

func oddUnit() Unit {
	return Unit{
		Program: "/bin/sh", Args: []string{"run", "--", "java", `-Dmotd=100% "$HOME"`, ";", ""}, User: "1234",
		Dir: "/srv/my 100% server", Writable: []string{"/mnt/it's"}, StopTime: 10 * time.Minute, LowPorts: true,
	}
}

func TestTextStaysText(t *testing.T) {
	text, err := oddUnit().Render()
	testkit.Check(t, err)
	testkit.Contains(t, text,
		"\nExecStart=/bin/sh run -- java \"-Dmotd=100%% \\\"$$HOME\\\"\" \";\" \"\"\n",
		"\nWorkingDirectory=/srv/my 100%% server\n", "\nReadWritePaths=\"/srv/my 100%% server\" \"-/mnt/it's\"\n",
		"\nTimeoutStopSec=720s\n", "\nAmbientCapabilities=CAP_NET_BIND_SERVICE\n")
	for _, dir := range []string{"/srv/a\nUser=root", `/srv/a\`, "/srv/a ", "/srv/\xff"} {
		if _, err := (Unit{Program: "/bin/sh", Dir: dir}).Render(); err == nil {
			t.Errorf("the folder %q was accepted", dir)
		}
	}
}

func TestReplacesOnlyItsOwnUnit(t *testing.T) {
	text, err := oddUnit().Render()
	testkit.Check(t, err)
	_, byHand, _ := strings.Cut(text, "\n")
	if !oddUnit().Replaces(text) || oddUnit().Replaces(packaged) || oddUnit().Replaces(byHand) {
		t.Error("wrong verdict on whose unit it is")
	}
}

func TestSystemdAcceptsTheUnitAndRatesItSafe(t *testing.T) {
	if help, _ := exec.Command("systemd-analyze", "--help").Output(); !strings.Contains(string(help), "--offline") {
		t.Skip("needs systemd-analyze of release 250 or later")
	}
	text, err := oddUnit().Render()
	testkit.Check(t, err)
	path := filepath.Join(t.TempDir(), "trial.service")
	testkit.Check(t, os.WriteFile(path, []byte(text), 0o644))
	if complaints, err := exec.Command("systemd-analyze", "verify", "--man=no", path).CombinedOutput(); err != nil || strings.Contains(string(complaints), "trial.service") {
		t.Errorf("verify: %v\n%s", err, complaints)
	}
	report, err := exec.Command("systemd-analyze", "security", "--offline=true", path).CombinedOutput()
	rating := regexp.MustCompile(`exposure level for \S+ ([\d.]+)`).FindSubmatch(report)
	if err != nil || rating == nil {
		t.Fatalf("security: %v\n%s", err, report)
	}
	if exposure, _ := strconv.ParseFloat(string(rating[1]), 64); exposure >= 3 {
		t.Errorf("the exposure is %v", exposure)
	}
}
