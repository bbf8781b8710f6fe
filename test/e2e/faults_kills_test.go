//go:build long && linux

package e2e

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcsteward/mcsteward/app/backups"
	"github.com/mcsteward/mcsteward/test/anviltest"
	"github.com/mcsteward/mcsteward/test/backuptest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// marking is a command that adds word to the file "ran". It then goes on until the file "finish" exists or mcsteward has ended.
func marking(word string) args {
	return consoleLine("do echo " + word + " >> ran; while [ ! -e finish ]; do sleep 0.02; done")
}

// timesRun counts the runs of marking(word).
func (r *paperRig) timesRun(word string) int {
	return len(slices.DeleteFunc(wordsOf(r.dir, "ran"), func(other string) bool { return other != word }))
}

func TestFaultKillsAroundAnApproval(t *testing.T) {
	t.Parallel()
	r := newPaperRig(t).start()
	ask := func(word string) string { return requestIn(t, r.as("asker").fails("server_command", marking(word))) }
	unanswered, outcomes := ask("unanswered"), map[string]int{}
	for round := range *killRounds {
		word, page := fmt.Sprint("approved", round), r.openPage()
		id := ask(word)
		page.must("approvals/"+ask("denied")+"/deny", "{}")
		var approving sync.WaitGroup
		for range 2 { // The owner may answer in two places at once.
			approving.Go(func() { _, _ = page.try("approvals/"+id+"/approve", "{}") }) // The kill ends it.
		}
		switch round % 3 {
		case 0:
			awaitSign(t, "the command", func() bool { return r.timesRun(word) > 0 })
		case 1:
			awaitSign(t, "the request to be taken", func() bool { return !isThere(r.dir, ".mcsteward", "approvals", id+".json") })
		default:
			time.Sleep(time.Duration(r.random.IntN(2000)) * time.Microsecond)
		}
		r.kill()
		approving.Wait()

		before := r.timesRun(word)
		r.start()
		status, _ := r.master.try("job_status", args{"job": id})
		switch waits := strings.Contains(status, "waits for the owner's approval"); {
		case waits && before > 0:
			t.Fatalf("round %d: a request that was carried out waits again", round)
		case waits:
			outcomes["still waiting"]++
			r.cli("deny", id)
		default:
			outcomes[fmt.Sprint("approved, and run ", before, " times")]++
			refusedWith(t, command(t, r.dir, "approve", id), "no request")
			if !strings.Contains(status, "has no job") { // The call gives up on the puppet's answer if the kill is very late.
				testkit.Contains(t, status, "mcsteward ended while", "not made again")
				testkit.Contains(t, r.cli("audit"), "interrupted, request "+id)
			} else if audit := r.cli("audit"); !regexp.MustCompile(`approved call\) command="do echo ` + word + ` `).MatchString(audit) {
				t.Errorf("round %d: nothing tells what became of the request:\n%s", round, audit)
			}
		}
		r.master.call("server_command", consoleLine("list"), "players online") // Whatever was sent before this has run.
		if after := r.timesRun(word); after != before || after > 1 {
			t.Fatalf("round %d: the command ran %d times before the restart, and %d in all", round, before, after)
		}
	}
	if t.Log(outcomes); r.timesRun("denied")+r.timesRun("unanswered") > 0 {
		t.Fatalf("a command ran unapproved: %v", wordsOf(r.dir, "ran"))
	}
	testkit.WriteFiles(t, r.dir, map[string]string{"finish": ""})
	if r.cli("approve", unanswered); r.timesRun("unanswered") != 1 {
		t.Errorf("the request that waited through the kills did not run once: %v", wordsOf(r.dir, "ran"))
	}
}

func TestFaultKillsDuringTheSchedule(t *testing.T) {
	t.Parallel()
	r := newPaperRig(t).start()
	r.master.call("schedule_set", args{"name": "hourly", "at": "@every 1h", "catchUp": "12h", "tool": "server_command", "args": marking("hourly")})
	for round := range *killRounds {
		// The kill meets a stream of changes, of which each that was confirmed must last.
		confirmed, setting, master := make(chan int, 1000), sync.WaitGroup{}, r.master
		setting.Go(func() {
			defer close(confirmed)
			for number := range cap(confirmed) {
				if _, err := master.try("schedule_set", args{"name": "later", "at": fmt.Sprintf("@every %dh", 1000+number), "tool": "players_list"}); err != nil {
					return
				}
				confirmed <- 1000 + number
			}
		})
		last := testkit.Receive(t, "the first change", confirmed)
		time.Sleep(time.Duration(r.random.IntN(10_000)) * time.Microsecond)
		r.kill()
		setting.Wait()
		for last = range confirmed {
		}

		// This makes the hourly entry due.
		const name = ".mcsteward/schedule.json"
		earlier := `"handled":"` + time.Now().Add(-90*time.Minute).Format(time.RFC3339) + `"`
		testkit.WriteFiles(t, r.dir, map[string]string{name: regexp.MustCompile(`"handled":"[^"]*"`).ReplaceAllString(testkit.ReadFile(t, r.dir, name), earlier)})
		r.launch()
		awaitSign(t, "the scheduled run", func() bool { return r.timesRun("hourly") > round })
		r.kill()

		listed := r.start().master.call("schedule_list", nil)
		if !strings.Contains(listed, fmt.Sprintf("@every %dh", last)) && !strings.Contains(listed, fmt.Sprintf("@every %dh", last+1)) {
			t.Fatalf("round %d: the change to %dh was confirmed, and the schedule is\n%s", round, last, listed)
		}
		testkit.Lacks(t, listed, "under way", "missed")
		if r.master.call("server_command", consoleLine("list"), "players online"); r.timesRun("hourly") != round+1 {
			t.Fatalf("round %d: a run that was cut short was made again", round)
		}
	}
}

func TestFaultKillsWhileSnapshotsAreMadeAndPruned(t *testing.T) {
	t.Parallel()
	dir, random := serverFolder(t, "backups: {every: 1s, keep: 1, reserveMiB: 0}\n", ""), backuptest.Random(1)
	r := &killRig{t: t, dir: dir}
	testkit.WriteFiles(t, dir, map[string]string{"world/level.dat": anviltest.Level(t, "{}")})
	// held has the files of each snapshot. The world changes only while mcsteward is not running.
	held := map[string]map[string]string{}
	checkSnapshots := func() {
		t.Helper()
		testkit.Lacks(t, succeed(t, command(t, dir, "backup", "verify")), "damaged")
		opened, err := backups.Open(t.Context(), backups.Options{Dir: dir})
		testkit.Check(t, err)
		defer opened.Close()
		for _, b := range opened.Groups[0].Backups {
			if held[b.Name] == nil {
				held[b.Name] = backuptest.Tree(t, filepath.Join(dir, "world"))
			}
			to := t.TempDir()
			_, err := opened.Restore(t.Context(), backups.Request{Name: b.Name, To: to}, func(int64, int64) {})
			testkit.Check(t, err)
			sameFiles(t, held[b.Name], filepath.Join(to, "world"))
		}
	}
	// The first snapshot of an hour stays, so it is the third that first displaces one.
	for round := range 2 + *killRounds {
		for _, name := range []string{"r.0.0.mca", "r.0.1.mca"} {
			backuptest.SaveChunks(t, random, dir, "world/region/"+name, 9000, backuptest.Indexes(30)[:30-random.IntN(10)*min(round, 1)]...)
		}
		before := backupsOfKind(t, dir, "")
		r.restart()
		awaitSign(t, "the next snapshot", func() bool {
			now := backupsOfKind(t, dir, "")
			if round >= 2 && round%2 == 0 {
				return !slices.Contains(now, before[len(before)-1]) // The sweep of its packs begins.
			}
			return len(now) > 0 && !slices.Contains(before, now[len(now)-1])
		})
		time.Sleep(time.Duration(random.IntN(3000)) * time.Microsecond)
		testkit.Check(t, r.cmd.Process.Kill())
		r.wait()
		checkSnapshots()
	}
	testkit.WriteFiles(t, dir, map[string]string{"world/last": ""})
	awaitGone := ageHalfWritten(t, dir)
	r.restart()
	r.await("Made and verified")
	if left := backupsOfKind(t, dir, ""); len(left) != 2 {
		t.Errorf("the pruning was not completed: %v", left)
	}
	awaitGone()
	r.stop()
	checkSnapshots()
}
