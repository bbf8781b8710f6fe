package audit

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestJunkArgumentsMakeNoLargeEntry(t *testing.T) {
	junk := map[string]string{}
	for _, name := range strings.Split("abcdefghijklmnopqrstuvwxyz", "") {
		junk[name] = strings.Repeat("\x01", 5000)
	}
	args, err := json.Marshal(junk)
	testkit.Check(t, err)
	if entry, err := json.Marshal(summarize(args, false)); err != nil || len(entry) > 2000 {
		t.Errorf("the arguments take %d bytes, %v", len(entry), err)
	}
}
