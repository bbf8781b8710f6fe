//go:build peers

package properties_test

import (
	"encoding/hex"
	"fmt"
	"maps"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/internal/properties"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestScanAgreesWithJava(t *testing.T) {
	if _, err := exec.LookPath("java"); err != nil {
		t.Skip("needs java")
	}
	pieces := []string{"a", "b", "é", "n", "=", ":", " ", "\t", "\f", "\n", "\n", `\`, `\\`, "\\\n", "#", "!", `\u00e9`, `\u`, "0041"}
	random := rand.New(rand.NewPCG(3, 4))
	texts, input := make([]string, 5000), ""
	for i := range texts {
		for range random.IntN(14) {
			texts[i] += pieces[random.IntN(len(pieces))]
		}
		texts[i] += "\n\nz=z"
		input += hex.EncodeToString([]byte(texts[i])) + "\n"
	}
	java := exec.Command("java", "testdata/Load.java")
	java.Stdin = strings.NewReader(input)
	output, err := java.Output()
	testkit.Check(t, err)
	answers := strings.Fields(string(output))
	for i, text := range texts {
		if got := scanAsHex(text); got != answers[i] {
			t.Errorf("%q: we read %s, Java %s", text, got, answers[i])
		}
	}
}

func scanAsHex(text string) string {
	entries, err := properties.Scan(text)
	if err != nil {
		return "malformed"
	}
	pairs := map[string]string{}
	for _, entry := range entries {
		pairs[entry.Key] = fmt.Sprintf("%x=%x", entry.Key, entry.Value)
	}
	return strings.Join(slices.Sorted(maps.Values(pairs)), ",")
}
