package diagnose

import (
	"context"

	"github.com/mcsteward/mcsteward/admin/players"
	"github.com/mcsteward/mcsteward/admin/status"
)

// WhitelistCheck reports a whitelist that is on with no person on it. admission is a players.Directory's.
func WhitelistCheck(admission func() (players.Admission, error)) Check {
	return func(context.Context, status.Report) ([]Finding, error) {
		who, err := admission()
		if err != nil || !who.WhitelistOn || who.Listed > 0 {
			return nil, err
		}
		f := Finding{Kind: Joining, Severity: Broken, Cause: "The whitelist is on and no person is on it, so everyone is turned away.",
			Next: steps{{Action: RunCommand, Target: "whitelist add NAME", Detail: "for each player, with their name for NAME"}}}
		if who.Operators > 0 {
			f.Severity, f.Cause = Warning, "The whitelist is on and no person is on it, so only operators can join."
		}
		return []Finding{f}, nil
	}
}
