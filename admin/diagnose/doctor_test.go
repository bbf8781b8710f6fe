package diagnose

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/admin/folder"
	"github.com/mcsteward/mcsteward/admin/health"
	"github.com/mcsteward/mcsteward/admin/logs"
	"github.com/mcsteward/mcsteward/admin/plugins"
	"github.com/mcsteward/mcsteward/admin/status"
	"github.com/mcsteward/mcsteward/test/testkit"
	"github.com/mcsteward/mcsteward/wrapper"
	"github.com/mcsteward/mcsteward/wrapper/console"
)

// diagnose examines a folder with these files. Those in ages are made that old.
func diagnose(t *testing.T, report status.Report, files map[string]string, ages map[string]time.Duration, checks ...Check) Diagnosis {
	t.Helper()
	path := t.TempDir()
	testkit.WriteFiles(t, path, files)
	for name, age := range ages {
		testkit.Check(t, os.Chtimes(filepath.Join(path, name), time.Time{}, time.Now().Add(-age)))
	}
	dir, err := folder.Open(path)
	testkit.Check(t, err)
	defer dir.Close()
	diagnosis, err := Doctor{
		Dir: dir, Logs: logs.NewReader(t.Context(), dir, console.NewFeed(), report.LastStarted), Plugins: plugins.NewInstalled(dir),
		Status: func(context.Context) status.Report { return report }, Checks: checks,
	}.Diagnose(t.Context(), "")
	testkit.Check(t, err)
	return diagnosis
}

func stopped() status.Report { return status.Report{Status: wrapper.Status{State: wrapper.Stopped}} }

func describeAll(findings []Finding) (text string) {
	for _, f := range findings {
		text += f.String()
		for _, step := range f.Next {
			text += " <" + strings.Join(strings.Fields(strings.Join([]string{string(step.Action), step.Target, step.Versions, step.Detail}, " ")), " ") + ">"
		}
		text += "\n"
	}
	return text
}

// expectOne checks that there is a single finding, and that its words hold each part.
func expectOne(t *testing.T, findings []Finding, kind Kind, culprit string, parts ...string) {
	t.Helper()
	if len(findings) != 1 || findings[0].Kind != kind || findings[0].Culprit != culprit {
		t.Fatalf("want one %q by %q, got:\n%s", kind, culprit, describeAll(findings))
	}
	testkit.Contains(t, describeAll(findings), parts...)
	testkit.Lacks(t, describeAll(findings), "{", "  ", "()")
}

func TestEveryRealLog(t *testing.T) {
	if testing.Short() {
		t.Skip("heavy, and single-threaded")
	}
	expectVerdicts(t, testkit.RealData(t, "logs", "*.log"), map[string]verdict{
		"fabric-1-20-1-dependencies-wrong-version":        {WrongDependency, "Indium", "0.5.3 of Sodium"},
		"fabric-1-21-4-crash-report":                      {Dump, "", "Level dump"},
		"fabric-crash-report-server":                      {Incompatible, "draylar.omegaconfig", "NoSuchMethodError"},
		"fabric-mixin-error":                              {Mixin, "expandability", "failed to start"},
		"forge-log-crash-report":                          {Dump, "", "debug crash"},
		"neoforge-1-20-4-server-report":                   {Dump, "", "Level dump"},
		"neoforge-1-21-1-server-mod-loading-crash-report": {MissingDependency, "yungsmenutweaks", "install yungsapi"},
		"paper-ambiguous-plugin-name-1-21-1":              {Duplicate, "WorldEdit", "worldedit-bukkit-7.3.4.jar"},
		"paper-exception-in-server-tick-loop-1-20-4":      {BadSettings, "", "paper-global.yml has a syntax error at line 128"},
		"paper-metaspace":                                 {OutOfMemory, "", "MaxMetaspaceSize"},
		"paper-plugin-dependency-1-21-1":                  {MissingDependency, "WorldGuard", "install WorldEdit"},
		"paper-plugin-disabling":                          {MissingDependency, "SuperLobbyPlus", "install PlaceholderAPI"},
		"paper-plugin-unsupported-class-version-1-21-1":   {WrongJava, "mclogs-bukkit-dev.jar", "Java 22"},
		"paper-unsupported-api-version-1-21-1":            {WrongAPI, "mclogs-bukkit-dev.jar", "1.25"},
		"spigot-exception-ticking-world-1-21-4":           {Threading, "", "ticking world"},
		"vanilla-auth-servers-unreachable":                {Authentication, "", "network"},
		"vanilla-code-of-conduct":                         {BadSettings, "", "codeofconduct"},
		"vanilla-crash-report-1-21-11-pre-release-1":      {Crash, "", "game client"},
		"vanilla-malformed-encoding":                      {BadSettings, "", "server.properties"},
	})
}

func TestEveryFormat(t *testing.T) {
	expectVerdicts(t, "testdata/*.log", map[string]verdict{
		"vanilla-obfuscated":    {TickingEntity, "", "NullPointerException"},
		"spigot-file":           {MissingDependency, "Shop", "in Vault"},
		"paper-terminal":        {Lag, "Maps-2.jar", "waiting for a database"},
		"fabric-file":           {Mixin, "gears", "because cogs has changed"},
		"quilt-report":          {WrongDependency, "Gears", "1.4 is installed"},
		"forge-dated":           {ClientOnly, "zoom", "at 2026-01-31 12:00:02"},
		"forge-stderr":          {BadSettings, "org.example.gears", "line 3 column 7"},
		"neoforge-load-report":  {MissingDependency, "gears", "install cogs"},
		"server-crash-report":   {TickingBlock, "pipes", "pipes:pump at 4, 70, -9 in minecraft:overworld"},
		"hotspot-crash-console": {NativeCrash, "spark", "hs_err_pid77.log"},
	})
}

// verdict is a log's first finding, with a part of its words.
type verdict struct {
	kind          Kind
	culprit, part string
}

// expectVerdicts diagnoses each file as it is and as Windows saves it. One without a verdict is healthy.
func expectVerdicts(t *testing.T, pattern string, verdicts map[string]verdict) {
	files, err := filepath.Glob(pattern)
	if len(files) < len(verdicts) {
		t.Fatalf("%d files for %d verdicts", len(files), len(verdicts))
	}
	testkit.Check(t, err)
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".log")
		t.Run(name, func(t *testing.T) {
			text := testkit.ReadFile(t, file)
			forms := []map[string]string{{logs.Latest: text}, {logs.Latest: "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")}}
			if strings.HasPrefix(text, "----") {
				forms = append(forms, map[string]string{"crash-reports/crash.txt": text})
			}
			for _, form := range forms {
				findings := diagnose(t, stopped(), form, nil).Findings
				if want, sick := verdicts[name]; sick {
					expectOne(t, findings[:min(1, len(findings))], want.kind, want.culprit, want.part)
				} else if len(findings) > 0 {
					t.Errorf("a healthy log gave:\n%s", describeAll(findings))
				}
			}
		})
	}
}

func TestCulpritsAreFoundInTheirJars(t *testing.T) {
	jar := testkit.Zip("com/acme/gears/Shaft.class", "", "cogs.mixins.json", "{}", "fabric.mod.json", `{"id":"gears","name":"Great Gears"}`)
	for log, kind := range map[string]Kind{
		crashed + "java.lang.NullPointerException\n\tat knot//net.minecraft.class_1.a(class_1.java:1)\n\tat knot//com.acme.gears.Shaft.turn(Shaft.java:1)\n": Crash,
		crashed + "java.lang.Error\n\tat knot//net.minecraft.class_1.handler$zab000$gears$tick(class_1.java:1)\n":                                            Crash,
		failed + "org.spongepowered.asm.mixin.throwables.MixinApplyError: Mixin [cogs.mixins.json:A] from phase [DEFAULT] FAILED during APPLY\n":             Mixin,
	} {
		findings := diagnose(t, stopped(), map[string]string{logs.Latest: log, "mods/g.jar": jar}, nil).Findings
		expectOne(t, findings, kind, "Great Gears", "mods/g.jar")
	}
}

func TestWhichRunACrashBelongsTo(t *testing.T) {
	const name, rotated = "crash-reports/crash-1-server.txt", "logs/2026-01-01-1.log"
	const crashLog = started + done + crashed + "net.minecraft.ReportedException: Ticking entity\n" + errorLine + "This crash report has been saved to: /srv/" + name + "\n"
	now := time.Now()
	exit := &wrapper.Exit{Cause: wrapper.CauseCrash, Reason: "crashed", Started: now.Add(-time.Hour), Time: now.Add(-time.Minute)}

	down := diagnose(t, stopped(), map[string]string{logs.Latest: crashLog, name: tickingReport}, map[string]time.Duration{name: time.Hour})
	expectOne(t, down.Findings, TickingEntity, "beasts", "beasts:yeti")

	restarted := status.Report{Status: wrapper.Status{State: wrapper.Running, Started: now.Add(-30 * time.Second), LastExit: exit}}
	files := map[string]string{logs.Latest: started + done, rotated: crashLog, name: tickingReport}
	up := diagnose(t, restarted, files, map[string]time.Duration{name: time.Minute, rotated: time.Minute})
	if len(up.Findings) > 0 || len(up.Earlier) != 1 {
		t.Fatalf("got %+v", up)
	}
	expectOne(t, up.Earlier[0].Findings, TickingEntity, "beasts")

	if old := diagnose(t, stopped(), files, map[string]time.Duration{name: 1000 * time.Hour}); len(old.Findings) > 0 || len(old.Earlier) > 0 {
		t.Errorf("an old report counted: %+v", old)
	}
}

func TestAnExitThatTheLogDoesNotExplain(t *testing.T) {
	report := status.Report{Status: wrapper.Status{State: wrapper.Crashed, LastExit: &wrapper.Exit{Cause: wrapper.CauseCrash, Reason: "crashed", Signal: "SIGKILL"}}}
	files := map[string]string{logs.Latest: started + done}
	expectOne(t, diagnose(t, report, files, nil).Findings, Crash, "", "SIGKILL", "out-of-memory killer")
	report.LastExit.LastLines = []string{strings.TrimSpace(done), "#", "# A fatal error has been detected by the Java Runtime Environment:"}
	expectOne(t, diagnose(t, report, files, nil).Findings, NativeCrash, "", "hs_err_pid")
}

func TestALineThatTheGameMisreadsIsNoted(t *testing.T) {
	found := diagnose(t, stopped(), map[string]string{"server.properties": "white-list=true \n"}, nil)
	testkit.Contains(t, strings.Join(found.Notes, ""), "write white-list=true")
}

func TestARunningServer(t *testing.T) {
	report := status.Report{Status: wrapper.Status{State: wrapper.Running}}
	pastMidnight := map[string]string{logs.Latest: infoLine + "<Ann> hi\n", "logs/2026-01-01-1.log": started + enabling + "java.lang.Error\n" + done}
	expectOne(t, diagnose(t, report, pastMidnight, nil).Findings, EnableFailed, "Shop")

	healthy := map[string]string{logs.Latest: started + done}
	report.Health.Problems = []health.Problem{{Condition: health.Lagging, Text: "A tick takes 125 ms."}}
	expectOne(t, diagnose(t, report, healthy, nil).Findings, Lag, "", "125 ms", "simulation-distance")
	report.Health.Problems = []health.Problem{{Condition: health.NotAnswering, Text: "The server is not answering."}}
	expectOne(t, diagnose(t, report, healthy, nil).Findings, Lag, "", "not answering")
}
