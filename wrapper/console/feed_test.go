package console

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
)

// drain returns what is waiting for a subscription, and how many lines it skipped.
func drain(s *Subscription) (text string, skipped int) {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	var all strings.Builder
	for {
		batch, err := s.Next(ctx)
		if err != nil {
			return all.String(), skipped
		}
		all.WriteString(batch.Text)
		skipped += batch.Skipped
	}
}

func TestStalledSubscriberCostsBoundedMemoryAndLearnsWhatItMissed(t *testing.T) {
	feed := NewFeed()
	stalled, prompt := feed.Subscribe(), feed.Subscribe()
	const chunks, linesEach = 600, 64
	chunk := strings.Repeat(strings.Repeat("x", 1023)+"\n", linesEach)
	for range chunks {
		feed.Publish(chunk)
		if text, skipped := drain(prompt); text != chunk || skipped != 0 {
			t.Fatalf("the prompt reader got %d bytes and skipped %d lines", len(text), skipped)
		}
	}
	if feed.size > backlogBytes {
		t.Errorf("the feed holds %d bytes", feed.size)
	}
	text, skipped := drain(stalled)
	if read := strings.Count(text, "\n"); skipped == 0 || read+skipped != chunks*linesEach {
		t.Errorf("read %d and skipped %d of %d lines", read, skipped, chunks*linesEach)
	}
	feed.Publish("last\n")
	if feed.size > historyBytes {
		t.Errorf("with nobody behind, the feed still holds %d bytes", feed.size)
	}
}

func TestNoticesReachTerminalsOnly(t *testing.T) {
	feed := NewFeed()
	terminal, tool := feed.Subscribe(), feed.Subscribe()
	feed.Publish("one\ntwo\n")
	_, _ = io.WriteString(feed.Notices(), "\x1b[2Jours")
	feed.Publish("three\n")

	if text, _ := drain(terminal); text != "one\ntwo\nours\nthree\n" {
		t.Errorf("the terminal got %q", text)
	}
	var lines []string
	for line := range tool.Lines(t.Context()) {
		if lines = append(lines, line); line == "three" {
			break
		}
	}
	if want := []string{"one", "two", "three"}; !slices.Equal(lines, want) || !slices.Equal(feed.Recent(2), want[1:]) {
		t.Errorf("Lines gave %q, and Recent %q", lines, feed.Recent(2))
	}
}

func TestSubscribingFromThePast(t *testing.T) {
	feed := NewFeed()
	for i := range 5 {
		feed.Publish(fmt.Sprintln(i))
	}
	for back, want := range map[int]string{0: "", 2: "3\n4\n", 99: "0\n1\n2\n3\n4\n"} {
		if text, skipped := drain(feed.SubscribeFrom(back)); text != want || skipped != 0 {
			t.Errorf("%d lines back: got %q, skipping %d", back, text, skipped)
		}
	}
}
