package diagnose

import "github.com/mcsteward/mcsteward/admin/status"

// waitingStart reports a start script that goes no further until someone answers it.
func waitingStart(report status.Report) []Finding {
	if !report.WaitsForInput {
		return nil
	}
	f := Finding{
		Kind: Launch, Severity: Fatal, Cause: "The start script waits for input, so the server does not start.",
		Next: steps{byHand("answer it at the console, or stop the server and remove the cause of what it printed")},
	}
	// The last line is most often the prompt, and the one before it the reason.
	if lines := report.Printed; len(lines) > 0 {
		f.Evidence = lines[max(len(lines)-2, 0)]
	}
	return []Finding{f}
}
