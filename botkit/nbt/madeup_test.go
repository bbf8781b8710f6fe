package nbt

import (
	"bytes"
	"compress/gzip"
	"io"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/test/fixtures"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestAFileFromGoMCIsReadAndWrittenBack(t *testing.T) {
	save := fixtures.PlayerSave(t)
	tag, err := ReadGzip(strings.NewReader(save))
	testkit.Check(t, err)
	if tag.Get("bukkit", "lastPlayed").Int() != 1700000000000 || tag.Get("Air").Int() != 300 || tag.Get("Dimension").Text() != "minecraft:overworld" {
		t.Errorf("read as %s", tag)
	}
	inflated, err := gzip.NewReader(strings.NewReader(save))
	testkit.Check(t, err)
	want, err := io.ReadAll(inflated)
	testkit.Check(t, err)
	if got, err := AppendNamed(nil, tag); err != nil || !bytes.Equal(got, want) {
		t.Errorf("written back as\n%x, %v; want\n%x", got, err, want)
	}
}
