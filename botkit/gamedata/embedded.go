package gamedata

import (
	"compress/gzip"
	"embed"
	"encoding/gob"
	"fmt"
	"io"
	"sync"
)

//go:embed tables
var tables embed.FS

// embedded holds each release from its first use on.
var embedded [NewestEmbedded - OldestProtocol + 1]struct {
	once    sync.Once
	release *Release
	err     error
}

func loadEmbedded(protocol int) (*Release, error) {
	slot := &embedded[protocol-OldestProtocol]
	slot.once.Do(func() { slot.release, slot.err = readTable(protocol) })
	return slot.release, slot.err
}

// TableName is the name of a protocol's file in the tables folder.
func TableName(protocol int) string { return fmt.Sprintf("%d.gob.gz", protocol) }

func readTable(protocol int) (*Release, error) {
	file, err := tables.Open("tables/" + TableName(protocol))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	facts, err := DecodeFacts(file)
	if err != nil {
		return nil, fmt.Errorf("table %s: %w", TableName(protocol), err)
	}
	return New(facts)
}

// Encode writes the facts in the form of the embedded tables. The form belongs
// to one build of the program and is not for keeping.
func (f Facts) Encode(w io.Writer) error {
	compressed, err := gzip.NewWriterLevel(w, gzip.BestCompression)
	if err != nil {
		return err
	}
	if err := gob.NewEncoder(compressed).Encode(f); err != nil {
		return err
	}
	return compressed.Close()
}

// DecodeFacts reads what Encode wrote.
func DecodeFacts(r io.Reader) (Facts, error) {
	var facts Facts
	inflated, err := gzip.NewReader(r)
	if err != nil {
		return facts, err
	}
	err = gob.NewDecoder(inflated).Decode(&facts)
	return facts, err
}
