package reports

import (
	"context"
	"os/exec"
	"testing"

	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestTheGeneratorYieldsToTheGameServer(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), testkit.Patience)
	defer cancel()
	testkit.Check(t, runAtLowPriority(exec.CommandContext(ctx, "sh", "-c", `until [ "$(nice)" = 19 ]; do sleep 0.01; done`)))
}
