package notify

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcsteward/mcsteward/internal/event"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// fakeService stands in for the network, so that the tests can run on a fake clock.
type fakeService struct {
	// answer gives the status and headers for the request with that number, from 0.
	answer func(number int) (int, http.Header)
	mu     sync.Mutex
	posts  []received
}

type received struct {
	at   time.Time
	body string
}

func (f *fakeService) RoundTrip(r *http.Request) (*http.Response, error) {
	body, _ := io.ReadAll(r.Body)
	f.mu.Lock()
	defer f.mu.Unlock()
	response := &http.Response{StatusCode: http.StatusOK, Body: http.NoBody}
	if f.answer != nil {
		response.StatusCode, response.Header = f.answer(len(f.posts))
	}
	f.posts = append(f.posts, received{time.Now(), string(body)})
	return response, nil
}

func (f *fakeService) after(wait time.Duration) []received {
	time.Sleep(wait)
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.posts
}

func withNotifier(t *testing.T, target Target, test func(*testing.T, *fakeService, *event.Stream, *Notifier)) {
	service, former := &fakeService{}, http.DefaultTransport
	http.DefaultTransport = service
	defer func() { http.DefaultTransport = former }()
	synctest.Test(t, func(t *testing.T) {
		events := &event.Stream{}
		n := Start(Config{Events: events, Diagnose: func(context.Context) []string {
			return []string{"Shop failed: jdbc:mysql://db/x?password=hunter2hunter2 with own-token-value"}
		}})
		defer n.Close()
		target, err := target.Normalize()
		testkit.Check(t, err)
		n.Configure([]Target{target}, []string{"own-token-value", ""})
		test(t, service, events, n)
	})
}

const hook = "http://127.0.0.1/hook/abc"

func TestCrashCarriesItsMaskedDiagnosisAndRecoveryFollows(t *testing.T) {
	withNotifier(t, Target{URL: hook}, func(t *testing.T, service *fakeService, events *event.Stream, _ *Notifier) {
		events.Publish(event.Started{})
		events.Publish(event.Crashed{How: "it crashed"})
		down := []event.Problem{{Condition: "down"}}
		events.Publish(event.HealthChanged{Level: "unhealthy", Began: down, Problems: down, Ended: []event.Problem{{Condition: "frozen"}}})
		time.Sleep(time.Minute)
		events.Publish(event.Started{})
		posts := service.after(time.Minute)
		if len(posts) != 2 {
			t.Fatalf("got %v", posts)
		}
		testkit.Contains(t, posts[0].body, `"kind":"gave_up"`, "stays down", "Shop failed", `"urgent":true`)
		testkit.Lacks(t, posts[0].body, "hunter2", "own-token-value", "has started", "unhealthy")
		testkit.Contains(t, posts[1].body, `"kind":"recovered"`)
	})
}

func TestWhatIsUnsentSurvivesAKillAndARestart(t *testing.T) {
	withNotifier(t, Target{URL: hook, Events: []event.Kind{}}, func(t *testing.T, service *fakeService, _ *event.Stream, _ *Notifier) {
		dir, events := t.TempDir(), &event.Stream{}
		var isUp atomic.Bool
		service.answer = func(int) (int, http.Header) {
			return map[bool]int{true: http.StatusOK, false: http.StatusBadGateway}[isUp.Load()], nil
		}
		start := func(file, url string) *Notifier {
			n := Start(Config{Events: events, Path: filepath.Join(dir, file)})
			n.Configure([]Target{{URL: url, Format: JSON}}, nil)
			return n
		}
		first := start("closed", hook)
		events.Publish(event.BackupFailed{Reason: "the disk is full"})
		time.Sleep(time.Minute)
		killed := testkit.ReadFile(t, dir, "closed")
		testkit.Lacks(t, killed, hook)
		testkit.WriteFiles(t, dir, map[string]string{"killed": killed, "other": killed, "old": killed})
		events.Publish(event.ScheduleFailed{Name: "nightly"})
		synctest.Wait()
		first.Close()

		isUp.Store(true)
		life := func(file, url string, wanted ...string) {
			t.Helper()
			before := len(service.after(0))
			defer start(file, url).Close()
			if posts := service.after(time.Hour)[before:]; len(posts) != min(1, len(wanted)) {
				t.Errorf("%s: got %v", file, posts)
			} else if len(posts) > 0 {
				testkit.Contains(t, posts[0].body, wanted...)
			}
		}
		life("closed", hook, "the disk is full", "nightly")
		life("closed", hook)
		life("killed", hook, "the disk is full", `"count":1`)
		life("other", hook+"d")
		time.Sleep(unsentLife)
		life("old", hook)
		if left, _ := os.ReadDir(dir); len(left) > 0 {
			t.Errorf("%v is left", left)
		}
	})
}

func TestFloodIsFoldedAndKeepsWhatIsUrgent(t *testing.T) {
	for format, service := range services {
		withNotifier(t, Target{URL: hook, Format: format, Events: []event.Kind{"all"}}, func(t *testing.T, fake *fakeService, events *event.Stream, _ *Notifier) {
			events.Publish(event.DiskLow{Where: "the server folder"})
			for i := range 300 {
				events.Publish(event.Joined{Player: event.Player{Name: fmt.Sprint(i, strings.Repeat("<é_", 140))}})
			}
			posts := fake.after(time.Hour)
			if len(posts) != 1 {
				t.Fatalf("%s got %d messages", format, len(posts))
			}
			message := struct{ Content, Text string }{}
			if json.Unmarshal([]byte(posts[0].body), &message) != nil {
				message.Text = posts[0].body
			}
			text := message.Content + message.Text
			testkit.Contains(t, text, "The disk of", "Not shown: 29")
			if len(text) > service.limit {
				t.Errorf("%s got %d bytes", format, len(text))
			}
		})
	}
}

func TestADayOfEventsStaysWithinNtfysAllowance(t *testing.T) {
	withNotifier(t, Target{URL: "https://ntfy.sh/topic"}, func(t *testing.T, service *fakeService, events *event.Stream, _ *Notifier) {
		for range 24 * 60 {
			events.Publish(event.BackupFailed{Reason: "no room"})
			time.Sleep(time.Minute)
		}
		if count := len(service.after(0)); count > 250 || count < 200 {
			t.Errorf("%d messages", count)
		}
	})
}

func TestRetriesWaitAsAskedAndLoseNothing(t *testing.T) {
	withNotifier(t, Target{URL: hook, Format: Slack}, func(t *testing.T, service *fakeService, events *event.Stream, n *Notifier) {
		service.answer = func(number int) (int, http.Header) {
			if number == 0 {
				return http.StatusTooManyRequests, http.Header{"Retry-After": {"90"}}
			} else if number < 12 {
				return http.StatusBadGateway, nil
			}
			return http.StatusOK, nil
		}
		events.Publish(event.BackupFailed{Reason: "first <!channel>"})
		time.Sleep(time.Minute)
		testkit.Contains(t, n.Status()[0], "is failing", "429")
		events.Publish(event.BackupFailed{Reason: "second"})
		posts := service.after(24 * time.Hour)
		if len(posts) != 13 || posts[1].at.Sub(posts[0].at) < 90*time.Second {
			t.Fatalf("got %v", posts)
		}
		var message slackMessage
		testkit.Check(t, json.Unmarshal([]byte(posts[12].body), &message))
		testkit.Contains(t, message.Text, "first &lt;!channel&gt;", "second")
	})
}

func TestADeletedDiscordWebhookIsLeftAlone(t *testing.T) {
	withNotifier(t, Target{URL: hook, Format: Discord}, func(t *testing.T, service *fakeService, events *event.Stream, n *Notifier) {
		service.answer = func(int) (int, http.Header) { return http.StatusNotFound, nil }
		for range 3 {
			events.Publish(event.BackupFailed{Reason: "@everyone [a](https://example.org)"})
			time.Sleep(time.Hour)
		}
		posts := service.after(0)
		if len(posts) != 1 {
			t.Fatalf("got %v", posts)
		}
		testkit.Contains(t, posts[0].body, `"allowed_mentions":{"parse":[]}`, `\\[a\\]`)
		testkit.Contains(t, n.Status()[0], "off until the next reload")
	})
}

func TestNoMentionSurvivesInSlacksFormat(t *testing.T) {
	withNotifier(t, Target{URL: hook, Format: Slack}, func(t *testing.T, service *fakeService, events *event.Stream, _ *Notifier) {
		events.Publish(event.BackupFailed{Reason: "<!channel> @all"})
		time.Sleep(time.Minute)
		body := service.after(0)[0].body
		testkit.Contains(t, body, "lt;!channel", "@\u200ball")
	})
}

func TestBadTargetsAreRefusedWithoutQuotingTheURL(t *testing.T) {
	for problem, target := range map[string]Target{
		"whole address": {URL: "discord.com/api/webhooks/1/SECRET"},
		"unencrypted":   {URL: "http://example.org/SECRET"},
		"format must":   {URL: "https://example.org/SECRET", Format: "teams"},
		"the topic":     {URL: "https://ntfy.sh/"},
		"crashed":       {URL: "https://example.org/SECRET", Events: []event.Kind{"crashd"}},
	} {
		_, err := target.Normalize()
		testkit.Fails(t, err, problem)
		testkit.Lacks(t, err.Error(), "SECRET")
	}
}
