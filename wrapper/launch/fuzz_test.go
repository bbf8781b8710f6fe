package launch

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// FuzzManifest folds any class's name at any width, as a jar's manifest does. It is read back whole.
func FuzzManifest(f *testing.F) {
	f.Add("io.papermc.paperclip.Main", uint8(4), "Main-Class: other\r\n")
	f.Fuzz(func(t *testing.T, class string, width uint8, rest string) {
		if strings.ContainsAny(class, "\r\n") {
			return
		}
		var lines []string
		for line := range slices.Chunk([]byte("Main-Class: "+class), 1+int(width)) {
			lines = append(lines, string(line))
		}
		manifest := "Manifest-Version: 1.0\r\n" + strings.Join(lines, "\r\n ") + "\r\nName: a\r\n" + rest
		if got := manifestMainClass(manifest); got != strings.TrimSpace(class) {
			t.Errorf("%q gave %q", manifest, got)
		}
	})
}

// FuzzHeapSize checks that a size that passes is within the bounds, and reads back as itself.
func FuzzHeapSize(f *testing.F) {
	for _, text := range []string{"4G", " 1.5 gib", "1536mb", "NaNG", "1e400M", "-4G"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		heap, err := parseHeap(text)
		if err != nil {
			return
		}
		if again, err := parseHeap(fmt.Sprint(heap, "M")); heap < minHeap || heap > maxHeap || again != heap {
			t.Errorf("%q is %d MiB, which reads back as %d (%v)", text, heap, again, err)
		}
	})
}
