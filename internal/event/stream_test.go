package event

import (
	"context"
	"slices"
	"strconv"
	"testing"
)

func TestSlowSubscriberHoldsUpNobodyAndLearnsWhatItMissed(t *testing.T) {
	const extra = 7
	var stream Stream
	slow := stream.Subscribe(t.Context())
	var want, got []Event
	for i := range queueLength + extra {
		made := BackupMade{strconv.Itoa(i)}
		stream.Publish(made)
		want = append(want, made)
	}
	for _, event := range slow {
		got = append(got, event)
		if event.Kind() == "missed" {
			stream.Publish(Started{})
		} else if event.Kind() == "started" {
			break
		}
	}
	if want = append(want[:queueLength], Missed{extra}, Started{}); !slices.Equal(got, want) {
		t.Errorf("got %d events, ending in %v", len(got), got[len(got)-3:])
	}
}

func TestEverySubscriberGetsEachEventUntilItsContextEnds(t *testing.T) {
	var stream Stream
	stream.Publish(Started{})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	first, second := stream.Subscribe(t.Context()), stream.Subscribe(ctx)
	joined := Joined{Player{Name: "Alex"}}
	stream.Publish(joined)
	var got []Event
	for _, event := range first {
		got = append(got, event)
		break
	}
	for _, event := range second {
		got = append(got, event)
		cancel()
	}
	stream.mu.Lock()
	defer stream.mu.Unlock()
	if !slices.Equal(got, []Event{joined, joined}) || len(stream.subscribers) != 0 {
		t.Errorf("got %v, with %d subscribers left", got, len(stream.subscribers))
	}
}
