package wrapper

import (
	"strings"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/test/testkit"
	"github.com/mcsteward/mcsteward/wrapper/console"
)

// verdict judges a run by its output and how its process ended.
func verdict(output string, exit Exit) Exit {
	var evidence Evidence
	parser := console.NewOutput(console.NewFeed(), evidence.Note)
	_, _ = parser.Write([]byte(output))
	parser.Close()
	evidence.Explain(&exit)
	return exit
}

func TestVerdicts(t *testing.T) {
	const (
		done     = `Done (1.0s)! For help, type "help"|`
		crash    = "Encountered an unexpected exception|"
		stopping = "Stopping server|"
		restart  = "Attempting to restart with ./start.sh|"
	)
	for _, c := range []struct {
		log    string
		exit   Exit
		cause  Cause
		reason string
	}{
		{done + "System chat: [Alex: Stopping the server]|" + stopping, Exit{}, CauseCleanStop, "by Alex"},
		{done + "Stopping the server|" + stopping + crash, Exit{Code: 1}, CauseCleanStop, "did not finish"},
		{done + "Stopping the server|" + crash + stopping, Exit{}, CauseCrash, "crashed"},
		{done + stopping, Exit{}, CauseCleanStop, "own accord"},
		{done + stopping, Exit{Code: -1, Signal: "SIGKILL", EndedBy: StepKill}, CauseCleanStop, "ended by SIGKILL"},
		{done, Exit{Code: 143}, CauseCleanStop, "SIGTERM"},
		{done + restart + stopping, Exit{}, CauseRestart, "own restart"},
		{done + "Startup script './start.sh' does not exist! Stopping server.|" + stopping, Exit{}, CauseRestart, "own restart"},
		{done + "The server has stopped responding! This is (probably) not a Paper bug.|" + restart + stopping, Exit{}, CauseCrash, "watchdog"},
		{done + crash + stopping, Exit{}, CauseCrash, "crashed (exit code 0)"},
		{done + crash + stopping, Exit{Code: 143, EndedBy: StepTerm}, CauseCrash, "ended by SIGTERM"},
		{done + "<Mallory> Stopping the server|[Mallory] [Alex: Stopping the server]|* Mallory Stopping server|", Exit{}, CauseCrash, "unasked"},
		{done + stopping, Exit{Code: -1, Signal: "SIGKILL"}, CauseCrash, "killed from outside"},
		{done, Exit{Code: 137}, CauseCrash, "killed from outside"},
		{done + "\njava.lang.OutOfMemoryError: Java heap space|", Exit{Code: 1}, CauseCrash, "out of memory"},
		{done + "\njava.lang.OutOfMemoryError: Java heap space|" + stopping, Exit{}, CauseCleanStop, "own accord"},
		{done + "**** FAILED TO BIND TO PORT!|" + crash, Exit{}, CauseCrash, "crashed"},
		{"**** FAILED TO BIND TO PORT!|" + crash + stopping, Exit{}, CausePortInUse, "server-port"},
		{stopping, Exit{}, CauseCrash, "while starting"},
		{"\nCannot run server in a directory with ! or + in the pathname.|", Exit{}, CauseCannotStart, "rename that folder"},
		{"\n[12:00:00 ERROR]: You are using a headless JRE distribution.|", Exit{}, CauseCannotStart, "full package"},
		{"\nError: Could not find or load main class @user_jvm_args.txt|", Exit{Code: 1}, CauseCannotStart, "too old"},
		{"\nException in thread \"main\" java.lang.IllegalArgumentException: Unsupported class file major version 69|", Exit{Code: 1}, CauseCannotStart, "too new"},
		{"\njava.lang.IllegalArgumentException: Unsupported class file major version 69|", Exit{Code: 1}, CauseCrash, "while starting"},
	} {
		const header = "\n[12:00:00] [Server thread/INFO]: "
		exit := verdict(header+strings.ReplaceAll(c.log, "|", header), c.exit)
		if exit.Cause != c.cause || !strings.Contains(exit.String(), c.reason) {
			t.Errorf("%q gave %s: %s", c.log, exit.Cause, &exit)
		}
	}
}

func TestUnloggedStopCountsOnlyWithAQuietExit(t *testing.T) {
	for _, c := range []struct {
		crashed bool
		code    int
		want    Cause
	}{{false, 0, CauseCleanStop}, {true, 0, CauseCrash}, {false, 137, CauseCrash}} {
		exit := Exit{Code: c.code}
		if (&Evidence{ready: true, stopSent: true, crashed: c.crashed}).Explain(&exit); exit.Cause != c.want {
			t.Errorf("%+v gave %s", c, &exit)
		}
	}
}

func TestRealCrashesThatExitWithZero(t *testing.T) {
	for _, name := range []string{"paper-exception-in-server-tick-loop-1-20-4", "spigot-exception-ticking-world-1-21-4", "fabric-1-20-1-dependencies-wrong-version", "fabric-mixin-error"} {
		if exit := verdict(testkit.ReadFile(t, testkit.RealData(t, "logs", name+".log")), Exit{}); exit.Cause != CauseCrash {
			t.Errorf("%s: %s", name, &exit)
		}
	}
	// A plugin built for a newer Java is no reason to give up on the server.
	log := testkit.ReadFile(t, testkit.RealData(t, "logs", "paper-plugin-unsupported-class-version-1-21-1.log"))
	if exit := verdict(log, Exit{}); exit.Cause == CauseWrongJava {
		t.Error(&exit)
	}
}

func TestBackOff(t *testing.T) {
	var b backoff
	for _, want := range []time.Duration{1, 2, 4, 8, 16, 32, 60} {
		if delay, err := b.next(true, time.Minute); err != nil || delay != want*time.Second {
			t.Fatalf("got %s and %v, want %d seconds", delay, err, want)
		}
	}
	afterAGoodRun := b
	if delay, err := afterAGoodRun.next(true, healthyRun); err != nil || delay != firstDelay {
		t.Errorf("after a good run: %s and %v", delay, err)
	}
	_, err := b.next(true, time.Minute)
	testkit.Fails(t, err, "crashed 8 times")
}
