package testkit

import (
	"archive/zip"
	"compress/gzip"
	"io"
	"slices"
	"strings"
)

// Zip returns a zip archive, or a jar, of names and contents given in turn.
func Zip(entries ...string) string {
	var packed strings.Builder // Writing to it cannot fail.
	archive := zip.NewWriter(&packed)
	for pair := range slices.Chunk(entries, 2) {
		entry, _ := archive.Create(pair[0])
		_, _ = io.WriteString(entry, pair[1])
	}
	archive.Close()
	return packed.String()
}

// Gzip returns text compressed as a .gz file.
func Gzip(text string) string {
	var packed strings.Builder // Writing to it cannot fail.
	writer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_, _ = io.WriteString(writer, text)
	writer.Close()
	return packed.String()
}
