package notify

import (
	"testing"
	"time"
)

// FuzzUnsent reads any file. What it brings back fits in a message of every service.
func FuzzUnsent(f *testing.F) {
	f.Add([]byte(`{"a":{"notices":[{"kind":"crashed","time":"2027-01-02T03:04:05Z","count":2,"text":"<@everyone>"}],"omitted":{"joined":3,"odd":1}}}`))
	f.Add([]byte(`{"a":{"notices":[null,{"kind":"left","count":-1}]},"b":null}`))
	now := time.Date(2027, 1, 3, 0, 0, 0, 0, time.UTC)
	f.Fuzz(func(t *testing.T, data []byte) {
		batches, _ := parseUnsent(data, now) // A damaged file gives none.
		for _, b := range batches {
			for _, service := range services {
				if text := b.fit(now, service.escape, service.limit); len(text) > service.limit || len(b.notices) > mostOfAKind*len(kinds) {
					t.Errorf("%d notices gave %q", len(b.notices), text)
				}
			}
		}
	})
}
