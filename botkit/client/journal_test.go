package client_test

import (
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/client"
)

func TestJournalKeepsTheLatest(t *testing.T) {
	var journal client.Journal
	for range 700 {
		journal.Note(strings.Repeat("é", 5000))
	}
	kept := journal.Since(0)
	if len(kept) != 500 || kept[0].Cursor != 201 || len(kept[0].Text) > 2010 || len(journal.Since(698)) != 2 || len(journal.Since(900)) != 0 {
		t.Errorf("kept %d entries from %d, of %d bytes", len(kept), kept[0].Cursor, len(kept[0].Text))
	}
}
