package notify

import (
	"context"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mcsteward/mcsteward/internal/brief"
	"github.com/mcsteward/mcsteward/internal/event"
	"github.com/mcsteward/mcsteward/internal/mask"
	"github.com/mcsteward/mcsteward/internal/printable"
	"github.com/mcsteward/mcsteward/internal/safe"
)

const (
	maxLineBytes     = 600
	diagnosisTimeout = 15 * time.Second
)

// Config is what a Notifier works with.
type Config struct {
	Events *event.Stream
	// Path, if set, is the file that keeps unsent notifications across restarts.
	Path string
	// Diagnose returns a line for each cause of the crash that has just happened.
	Diagnose func(context.Context) []string
	// ApprovalURL, if set, returns where the owner can answer a request, or "". It must hold no secret.
	ApprovalURL func(id int) string
}

// Notifier passes events to the targets. It is safe for concurrent use.
type Notifier struct {
	config Config
	stop   context.CancelFunc
	// following counts the goroutines that stop ends.
	following sync.WaitGroup
	file      unsentFile
	// changed tells that what is unsent may differ from the file.
	changed chan struct{}
	// down is set from a crash to the next start. Only the subscriber's goroutine uses it.
	down bool

	mu      sync.Mutex
	senders []*sender
	secrets []string
	// restored is what the last run left unsent. It waits for the first Configure, which sets configured.
	restored   map[string]batch
	configured bool
}

// Start follows the events until Close. It has no target until Configure is called.
func Start(config Config) *Notifier {
	ctx, stop := context.WithCancel(context.Background())
	n := &Notifier{config: config, stop: stop, file: unsentFile{path: config.Path}, changed: make(chan struct{}, 1)}
	n.restored = n.file.load()
	events := config.Events.Subscribe(ctx)
	n.following.Add(2)
	safe.Go("keeping unsent notifications", func() {
		defer n.following.Done()
		n.keepUnsent(ctx)
	})
	safe.Go("notifications", func() {
		defer n.following.Done()
		for at, happened := range events {
			_ = safe.Call("a notification", func() error { // A panic is logged, and later events still go out.
				n.pass(ctx, at, happened)
				return nil
			})
		}
	})
	return n
}

// Configure replaces the targets, which must be normalized. An unchanged one keeps what it has not sent yet.
// secrets are values to hide wherever they turn up, beside those that are known by their shape.
func (n *Notifier) Configure(targets []Target, secrets []string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	former := n.senders
	n.senders, n.secrets = nil, slices.Clone(secrets)
	for i, target := range targets {
		n.secrets = append(n.secrets, target.URL, target.Token)
		same := slices.IndexFunc(former, func(s *sender) bool { return reflect.DeepEqual(s.target, target) })
		if same >= 0 && former[same].keep(target.label(i)) {
			n.senders = append(n.senders, former[same])
			former = slices.Delete(slices.Clone(former), same, same+1)
		} else {
			started := startSender(target, target.label(i), n.noteChange)
			if unsent, found := n.restored[target.key()]; found {
				started.add(unsent)
			}
			n.senders = append(n.senders, started)
		}
	}
	n.restored, n.configured = nil, true
	n.noteChange()
	n.secrets = slices.DeleteFunc(n.secrets, func(secret string) bool { return secret == "" })
	for _, removed := range former {
		removed.stop()
	}
}

func (n *Notifier) current() ([]*sender, []string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.senders, n.secrets
}

// Close sends what is still waiting, within a few seconds, and stores what it cannot.
func (n *Notifier) Close() {
	n.stop()
	n.following.Wait()
	var finishing sync.WaitGroup
	senders, _ := n.current()
	for _, s := range senders {
		finishing.Go(s.finish)
	}
	finishing.Wait()
	n.saveUnsent()
}

// Status has a line for each target.
func (n *Notifier) Status() (lines []string) {
	senders, _ := n.current()
	for _, s := range senders {
		lines = append(lines, s.describe())
	}
	return lines
}

func (n *Notifier) pass(ctx context.Context, at time.Time, happened event.Event) {
	senders, secrets := n.current()
	for _, next := range n.noticesOf(happened) {
		wanting := slices.DeleteFunc(slices.Clone(senders), func(s *sender) bool { return !s.target.wants(next) })
		if len(wanting) == 0 {
			continue
		}
		next.Time, next.Count, next.Text = at, 1, clean(next.Text, secrets)
		if _, crashed := happened.(event.Crashed); crashed {
			next.Text += n.diagnosis(ctx, secrets)
		}
		// The link follows the masking, which would hide the address in it.
		if wanted, asks := happened.(event.ApprovalWanted); asks && n.config.ApprovalURL != nil {
			next.Text = strings.TrimSuffix(next.Text+"\n"+n.config.ApprovalURL(wanted.ID), "\n")
		}
		for _, s := range wanting {
			s.add(batch{notices: []notice{next}})
		}
	}
}

func (n *Notifier) noticesOf(happened event.Event) []notice {
	plain := notice{Kind: happened.Kind(), Text: happened.String()}
	switch happened := happened.(type) {
	case event.Crashed:
		if n.down = true; !happened.WillRestart {
			plain.Kind = gaveUp
		}
	case event.Started:
		if n.down {
			n.down = false
			return []notice{plain, {Kind: recovered, Text: "The server is up again."}}
		}
	case event.HealthChanged:
		if happened.Recovered() {
			plain.repeatsOthers = onlyOf(happened.Ended, "down")
		} else {
			// A freeze that ends with the server down has not been mended.
			wentDown := len(happened.Began) > 0 && onlyOf(happened.Began, "down")
			plain.repeatsOthers = wentDown || onlyOf(happened.Began, "frozen", "disk_low") && onlyOf(happened.Ended, "down")
		}
	}
	return []notice{plain}
}

func onlyOf(problems []event.Problem, conditions ...string) bool {
	return !slices.ContainsFunc(problems, func(p event.Problem) bool { return !slices.Contains(conditions, p.Condition) })
}

func (n *Notifier) diagnosis(ctx context.Context, secrets []string) (text string) {
	ctx, cancel := context.WithTimeout(ctx, diagnosisTimeout)
	defer cancel()
	for _, line := range n.config.Diagnose(ctx) {
		text += "\n• " + clean(line, secrets)
	}
	return text
}

// clean makes one masked line of text, so that a player's words cannot pass for another notice.
func clean(text string, secrets []string) string {
	for _, secret := range secrets {
		text = strings.ReplaceAll(text, secret, mask.Secret)
	}
	return brief.Text(printable.Line(strings.Join(strings.Fields(mask.Rules{}.Text(text)), " ")), maxLineBytes)
}
