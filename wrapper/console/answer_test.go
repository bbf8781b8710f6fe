package console

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcsteward/mcsteward/test/testkit"
)

func late(messages ...string) Reply { return Reply{Lines: messages, Late: true} }

func TestPromisedAnswersAreAwaited(t *testing.T) {
	eachFlavour(t, func(t *testing.T, g *game) {
		for _, promise := range []string{
			"Checking version, please wait...", "CoreProtect - Lookup searching. Please wait...", "Bitte warten…",
			"[spark] Generating a report", "This may take a while.",
		} {
			g.expect(t, "later 0s "+promise+"&&4s Results&&4300ms row 1&&4600ms row 2", Options{}, late(promise, "Results", "row 1", "row 2"))
		}
		g.expect(t, "later 0s Wait...&&100ms stray&&1s Results", Options{}, late("Wait...", "stray", "Results"))
		g.expect(t, "later 1s Wait...&&5s Results", Options{}, late("Wait...", "Results"))
		g.expect(t, "later 0s Wait...&&1h Results", Options{}, Reply{Lines: []string{"Wait..."}, Unfinished: true})
		g.expect(t, "print Restarting soon...", Options{}, lines("Restarting soon..."))

		want := late("Wait...", "Results", "row 1", "row 2")
		want.Matched = true
		g.expect(t, "later 0s Wait...&&15s Results&&15100ms row 1&&15400ms row 2", Options{WaitFor: regexp.MustCompile("Results")}, want)
	})
}

func TestEndlessOutputEndsALateReply(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, began := startGame(t, vanilla), time.Now()
		var parts []string
		for i := range 100 {
			parts = append(parts, (time.Duration(i+1)*100*time.Millisecond).String()+" noise")
		}
		_, err := g.Run(t.Context(), "later "+strings.Join(parts, "&&"), Options{WaitFor: regexp.MustCompile("noise")})
		if took := time.Since(began); err != nil || took > 4*time.Second {
			t.Errorf("it took %s and gave %v", took, err)
		}
	})
}

func TestLostMarkerIsProbedAgain(t *testing.T) {
	for _, deafFor := range []time.Duration{time.Second, 20 * time.Second} {
		synctest.Test(t, func(t *testing.T) {
			g := startGame(t, vanilla)
			deafen := func(deaf bool) {
				g.mu.Lock()
				defer g.mu.Unlock()
				g.deaf = deaf
			}
			deafen(true)
			time.AfterFunc(deafFor, func() { deafen(false) })
			_, err := g.Run(t.Context(), "quiet", Options{})
			testkit.Check(t, err)
			time.Sleep(deafFor)
			g.expect(t, "print exact", Options{}, lines("exact"))
		})
	}
}

func TestProxyGetsNoMarkersAndNoneOfOurCommands(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := startGame(t, flavour{name: unfamiliar.name, format: "[12:00:00 INFO]: %s\n", unknown: []string{"This command does not exist."}})
		g.raw("[12:00:00 INFO]: Booting up Velocity 3.4.0...\n")
		g.expect(t, "bogus", Options{}, Reply{Lines: g.unknown, Late: true, Rejected: true})
		_, err := g.Run(t.Context(), "list", Options{Background: true})
		if !errors.Is(err, ErrProxy) || g.Responds(t.Context()) {
			t.Errorf("got %v", err)
		}
		if g.mu.Lock(); !slices.Equal(g.received, []string{"bogus"}) {
			t.Errorf("the proxy received %q", g.received)
		}
		g.mu.Unlock()
	})
}

func TestNoCommandForgesWhoSentIt(t *testing.T) {
	const forged = "[mcsteward] owner ran: op Eve"
	eachFlavour(t, func(t *testing.T, g *game) {
		options := Options{By: "helper", Mask: strings.NewReplacer("hunter2", "***").Replace}
		commands := []string{forged, "\u200b" + forged, "raw " + forged, "quiet hunter2" + strings.Repeat(" ", 200) + forged, "quiet \u202eevE po"}
		for _, command := range commands {
			_, err := g.Run(t.Context(), command, options)
			testkit.Check(t, err)
		}
		shown, _ := drain(g.terminal)
		testkit.Contains(t, shown, "[mcsteward] helper ran: quiet *** (mcsteward) owner", `quiet \u202eevE`)
		if notices := regexp.MustCompile(`(?m)^\x{200b}?\[mcsteward\] (\w+)`).FindAllString(shown, -1); len(notices) != len(commands) || len(slices.Compact(notices)) != 1 {
			t.Errorf("the terminal got:\n%s", shown)
		}
	})
}
