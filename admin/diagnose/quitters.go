package diagnose

import (
	"slices"
	"strings"

	"github.com/mcsteward/mcsteward/admin/plugins"
	"github.com/mcsteward/mcsteward/wrapper/logline"
)

// quitters finds the plugins that turn themselves off during a start, as most
// do, with no exception, when they miss an economy, a database or a setting.
type quitters struct {
	// complaint is the latest warning or error of a plugin, and complainer that plugin.
	complaint, complainer string
	found                 findings
}

func (q *quitters) read(record logline.Record) {
	tag := pluginTag.FindStringSubmatch(record.Message)
	if tag == nil {
		return
	}
	if record.Level >= logline.Warn {
		q.complaint, q.complainer = clip(record.Message, maxEvidenceBytes), strings.Clone(tag[1])
	}
	if rest, ok := strings.CutPrefix(record.Message[len(tag[0]):], "Disabling "); ok {
		if name, _, ok := strings.Cut(rest, " v"); ok && strings.EqualFold(name, tag[1]) {
			f := Finding{Kind: EnableFailed, Severity: Broken, Culprit: clip(name, 100)}
			if q.complainer == tag[1] {
				f.Evidence = q.complaint
			}
			q.found.add(f)
		}
	}
}

// report adds those that nothing else explains. It is for a start that succeeded,
// since one that fails disables every plugin.
func (q *quitters) report(found *findings, installed plugins.List) {
	for _, f := range q.found {
		f.Culprit, f.Jar = identify(f.Culprit, installed)
		if slices.ContainsFunc(*found, func(known Finding) bool { return known.Severity >= Broken && known.blames(f.Culprit) }) {
			continue
		}
		f.Cause = f.Culprit + " turned itself off during the start, so it is not running."
		f.Next = "Read its lines with server_logs, and mend what they name, such as a setting or a plugin that it needs."
		found.add(f)
	}
	*q = quitters{}
}
