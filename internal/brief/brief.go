// Package brief shortens text and lists for a message, and shows that it did.
package brief

import (
	"fmt"
	"strings"
)

// Text cuts text to at most limit bytes, between characters, and marks a cut with "…".
func Text(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}

// List joins the first limit names with commas, and counts the rest.
func List(names []string, limit int) string {
	if len(names) <= limit {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:limit], ", "), len(names)-limit)
}
