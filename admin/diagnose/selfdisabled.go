package diagnose

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/admin/plugins"
	"github.com/mcsteward/mcsteward/wrapper/logline"
)

// selfDisabled finds the plugins that turn themselves off during a start, as most
// do, with no exception, when they miss an economy, a database or a setting.
type selfDisabled struct {
	// complaint is the first of the latest warnings or errors of one plugin, and complainer that plugin.
	complaint, complainer string
	found                 findings
}

func (d *selfDisabled) read(record logline.Record, now time.Time) {
	tag := pluginTag.FindStringSubmatch(record.Message)
	if tag == nil {
		return
	}
	text := record.Message[len(tag[0]):]
	isBanner := strings.Trim(text, "*=-#! ") == ""
	if record.Level >= logline.Warn && !isBanner && (d.complainer != tag[1] || record.Level >= logline.Error && len(text) > len(d.complaint)) {
		d.complaint, d.complainer = clip(record.Message, maxEvidenceBytes), strings.Clone(tag[1])
	}
	if rest, ok := strings.CutPrefix(text, "Disabling "); ok {
		if name, _, ok := strings.Cut(rest, " v"); ok && strings.EqualFold(name, tag[1]) {
			f := Finding{Kind: EnableFailed, Severity: Broken, Culprit: clip(name, 100), First: now, Last: now}
			if d.complainer == tag[1] {
				f.Evidence = d.complaint
			}
			d.found.add(f)
		}
	}
}

// report adds those that nothing else explains. It is for a start that has not failed,
// since one that fails disables every plugin.
func (d *selfDisabled) report(found *findings, installed plugins.List) {
	for _, f := range d.found {
		f.Culprit, f.Jar = identify(f.Culprit, installed)
		if slices.ContainsFunc(*found, func(known Finding) bool { return known.Severity >= Broken && known.blames(f.Culprit) }) {
			continue
		}
		f.Cause = f.Culprit + " turned itself off during the start, so it is not running."
		f.Next = steps{readLog(regexp.QuoteMeta(f.Culprit), "and correct what its lines name, such as a setting or a plugin that it needs")}
		// An exception that it caught and logged is the reason.
		if i := slices.IndexFunc(*found, func(known Finding) bool {
			return known.onlyLogged && known.Kind != Exception && known.Kind != LoggedError && known.blames(f.Culprit)
		}); i >= 0 {
			reason := (*found)[i]
			f.Kind, f.Cause, f.Next, f.Evidence = reason.Kind, f.Cause+" "+reason.Cause, reason.Next, reason.Evidence
			*found = slices.Delete(*found, i, i+1)
		} else if m, ok := firstMatch(allRules().complaints, f.Evidence, true); ok {
			m.values["who"] = f.Culprit
			f.Kind, f.subject, f.Cause, f.Next = m.kind, m.values["what"], f.Cause+" "+m.fill(m.cause), m.fillSteps(m.next)
		}
		found.add(f)
	}
	*d = selfDisabled{}
}
