package diagnosis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/admin/diagnose"
)

// DescribeSteps words steps as sentences that name the tools for them.
func DescribeSteps(steps []diagnose.Step) string {
	var sentences []string
	for i := 0; i < len(steps); i++ {
		step, names := steps[i], []string{steps[i].Target}
		// Steps that differ only in their targets share a clause.
		for ; i+1 < len(steps) && sharesClause(steps[i], steps[i+1]); i++ {
			if next := steps[i+1]; next.Alternative {
				step.Target += " or " + next.Target
			} else {
				step.Target, names = step.Target+" and "+next.Target, append(names, next.Target)
			}
		}
		clause := describeStep(step, names)
		if step.Condition != "" {
			clause = step.Condition + ", " + clause
		}
		if last := len(sentences) - 1; step.Alternative && last >= 0 {
			sentences[last] += ", or " + clause
		} else if clause != "" {
			sentences = append(sentences, strings.ToUpper(clause[:1])+clause[1:])
		}
	}
	switch needsRestart := func(s diagnose.Step) bool { return s.NeedsRestart() && !s.NamesJar && s.Condition == "" }; {
	case !slices.ContainsFunc(steps, needsRestart):
	case slices.ContainsFunc(steps, func(s diagnose.Step) bool { return s.NamesJar }):
		sentences = append(sentences, "plugin_install restarts the server itself; after any other change, restart")
	default:
		sentences = append(sentences, "Then restart")
	}
	return strings.Join(sentences, ". ") + "."
}

func sharesClause(a, b diagnose.Step) bool {
	if a.NamesJar != b.NamesJar || b.NamesJar && b.Alternative {
		return false // Each choice is a call of its own.
	}
	return a.Action == b.Action && a.Target != "" && b.Target != "" && a.Detail == b.Detail && a.Versions == b.Versions && b.Condition == "" && (b.Alternative || !a.Alternative)
}

// describeStep takes the names of the targets that share the clause.
func describeStep(s diagnose.Step, names []string) string {
	const unknownCulprit = "the plugin or mod at fault"
	var clause string
	switch s.Action {
	case diagnose.Install, diagnose.Update:
		clause = string(s.Action) + " " + cmp.Or(s.Target, unknownCulprit)
		if s.Versions != "" {
			clause += " (" + s.Versions + ")"
		}
		if s.NamesJar {
			clause += fmt.Sprintf(" with plugin_install (name %q)", strings.Join(names, ", "))
		}
	case diagnose.Disable:
		clause = "set " + cmp.Or(s.Target, unknownCulprit) + " aside with plugin_toggle"
	case diagnose.Enable:
		clause = "bring " + s.Target + " back with plugin_toggle"
	case diagnose.EditFile:
		clause = "edit " + cmp.Or(s.Target, "the file at fault") + " with fs_edit"
	case diagnose.ResetFile:
		clause = "set " + s.Target + " aside with fs_write (setAside: true), so that a new one with the defaults is written"
	case diagnose.ReadFile:
		clause = "read " + s.Target + " with fs_read"
	case diagnose.ReadLog:
		if clause = "read the errors with server_logs (level error)"; s.Target != "" {
			clause = fmt.Sprintf("search the log with server_logs (pattern `%s`)", s.Target)
		}
	case diagnose.RunCommand:
		clause = "run `" + s.Target + "` with server_command"
	case diagnose.MakeBackup:
		clause = "make a backup with backup_create"
	case diagnose.RestoreBackup:
		clause = "restore " + s.Target + " with backup_restore"
	case diagnose.Restart:
		clause = "restart the server with server_control"
	case diagnose.TakeProfile:
		clause = "see what takes the tick with server_profile"
	case diagnose.ReadHistory:
		clause = "look at server_history"
	case diagnose.UpgradeServer:
		return strings.TrimSpace("update "+s.Target+" "+s.Detail) + " with server_upgrade (give version for another release, and try dryRun first)"
	case diagnose.SetMemory:
		return s.Detail + " (server_memory shows and sets it)"
	case diagnose.FindCulprit:
		return "find the plugin or mod at fault with plugin_bisect"
	case diagnose.ByHand:
	}
	return strings.TrimSpace(clause + " " + s.Detail)
}

// leaveToOwner rewords in place the steps whose tools exist only where mcsteward starts the server.
func leaveToOwner(findings []diagnose.Finding) {
	for _, finding := range findings {
		for i, s := range finding.Next {
			words, needsLaunch := map[diagnose.Action]string{
				diagnose.Restart:       "restart the server where it is run " + s.Detail,
				diagnose.UpgradeServer: "update " + s.Target + " " + s.Detail,
				diagnose.SetMemory:     s.Detail,
				diagnose.FindCulprit:   "find the plugin or mod at fault by setting half of them aside with plugin_toggle, and restarting",
			}[s.Action]
			if needsLaunch {
				finding.Next[i] = diagnose.Step{Action: diagnose.ByHand, Detail: words, Condition: s.Condition, Alternative: s.Alternative}
			}
		}
	}
}
