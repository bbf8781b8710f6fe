package notify

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/internal/event"
)

// importance decides which kinds are sent by default, and which stay when a message is too long.
type importance int

const (
	// routine is sent only to a target that asks for it.
	routine importance = iota
	news
	urgent
)

// These kinds are told apart here, and are not events of their own.
const (
	gaveUp    event.Kind = "gave_up"
	recovered event.Kind = "recovered"
)

// kinds are those that a target can ask for.
var kinds = map[event.Kind]importance{
	"crashed": urgent, gaveUp: urgent, "frozen": urgent, "disk_low": urgent,
	"backup_failed": urgent, "backup_alert": urgent, "backup_remote_failed": urgent,
	"health_changed": news, recovered: news, "approval_wanted": news, "schedule_failed": news,
	"backup_remote_recovered": news, "backup_key_made": news,
	"started": routine, "stopped": routine, "slept": routine, "woke": routine, "joined": routine, "left": routine,
	"lag_spike": routine, "backup_made": routine, "approval_ended": routine,
}

// notice is an event in words, masked.
type notice struct {
	Kind event.Kind `json:"kind"`
	// Time is that of the latest of Count equal events.
	Time  time.Time `json:"time"`
	Count int       `json:"count"`
	Text  string    `json:"text"`
	// repeatsOthers marks a change of health that only says what other events have said.
	repeatsOthers bool
}

// mostOfAKind is how many different notices of one kind a batch spells out.
const mostOfAKind = 5

// batch is what one message will say. Its size is bounded, however much is added.
type batch struct {
	// notices are oldest first.
	notices []notice
	// omitted counts the events that had to make room.
	omitted map[event.Kind]int
}

func (b *batch) add(n notice) {
	if i := slices.IndexFunc(b.notices, func(old notice) bool { return old.Kind == n.Kind && old.Text == n.Text }); i >= 0 {
		n.Count += b.notices[i].Count
		b.notices = slices.Delete(b.notices, i, i+1)
	}
	b.notices = append(b.notices, n)
	var sameKind []int
	for i, other := range b.notices {
		if other.Kind == n.Kind {
			sameKind = append(sameKind, i)
		}
	}
	if len(sameKind) > mostOfAKind {
		b.omit(sameKind[0])
	}
}

// merge adds a later batch.
func (b *batch) merge(later batch) {
	for kind, count := range later.omitted {
		b.count(kind, count)
	}
	for _, n := range later.notices {
		b.add(n)
	}
}

func (b *batch) omit(index int) {
	b.count(b.notices[index].Kind, b.notices[index].Count)
	b.notices = slices.Delete(b.notices, index, index+1)
}

func (b *batch) count(kind event.Kind, events int) {
	if b.omitted == nil {
		b.omitted = map[event.Kind]int{}
	}
	b.omitted[kind] += events
}

func (b *batch) isUrgent() bool {
	return slices.ContainsFunc(b.notices, func(n notice) bool { return kinds[n.Kind] == urgent })
}

// text gives a line for each notice. One that is sent late says when it happened.
func (b *batch) text(now time.Time) string {
	var lines, rest []string
	for _, n := range b.notices {
		line := n.Text
		if n.Count > 1 {
			line += fmt.Sprintf(" (%d times)", n.Count)
		}
		if now.Sub(n.Time) > time.Minute {
			line = n.Time.Format("Mon 15:04 MST: ") + line
		}
		lines = append(lines, line)
	}
	for _, kind := range slices.Sorted(maps.Keys(b.omitted)) {
		rest = append(rest, fmt.Sprintf("%d %s", b.omitted[kind], strings.ReplaceAll(string(kind), "_", " ")))
	}
	if len(rest) > 0 {
		lines = append(lines, "Not shown: "+strings.Join(rest, ", ")+".")
	}
	return strings.Join(lines, "\n")
}

// fit returns text, escaped and within limit bytes. The oldest of the least
// important notices are only counted if need be, and the last is cut short.
func (b *batch) fit(now time.Time, escape func(string) string, limit int) string {
	short := batch{slices.Clone(b.notices), maps.Clone(b.omitted)}
	for {
		text := escape(short.text(now))
		switch {
		case len(text) <= limit:
			return text
		case len(short.notices) > 1:
			least := slices.MinFunc(short.notices, func(a, b notice) int { return cmp.Compare(kinds[a.Kind], kinds[b.Kind]) })
			short.omit(slices.Index(short.notices, least))
		default:
			letters := []rune(short.notices[0].Text)
			short.notices[0].Text = string(letters[:len(letters)*3/4]) + "…"
		}
	}
}
