package diagnose

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
)

var mixinConflict = regexp.MustCompile(`^(?:@\w+ conflict\. Skipping|Method overwrite conflict for \S+ in) ([\w.-]+):[\w.$]+(?: from mod (\w+(?:-\w+)*))?.*` +
	`(?:already redirected by ([\w.-]+):[\w.$]+(?: from mod (\w+(?:-\w+)*))?|previously written by ([\w.$]+\w))`)

// readMixinConflict notes a warning that is harmless unless the mod that lost goes on to fail.
func (s *scanner) readMixinConflict(message string) {
	parts := mixinConflict.FindStringSubmatch(message)
	if parts == nil || len(s.overridden) >= maxFindings {
		return
	}
	loser, _ := identify(cmp.Or(parts[2], parts[1]), s.installed)
	winner, _ := identify(cmp.Or(parts[4], parts[3]), s.installed)
	s.overridden[loser] = cmp.Or(winner, modOfMixin(parts[5], s.installed))
}

// completeMixinFindings adds what other entries say about each failed mixin.
func (s *scanner) completeMixinFindings() {
	// A mixin that fails is logged apart from the crash that it brings on.
	unexplained := !s.ready && slices.ContainsFunc(s.found, func(f Finding) bool { return isFatal(f) && f.vague && f.Culprit == "" })
	for i := range s.found {
		if f := &s.found[i]; f.Kind == Mixin {
			if unexplained && f.Severity == Broken {
				f.Severity = Fatal
			}
			if f.Rival = cmp.Or(f.Rival, s.overridden[f.Culprit]); f.Rival != "" && f.Culprit != "" {
				f.Cause = fmt.Sprintf("A mixin of %s could not be applied, because %s has changed the same code.", f.Culprit, f.Rival)
				f.Next = match{values: map[string]string{"who": f.Culprit, "what": f.Rival}}.fillSteps(updateBoth)
			}
		}
	}
}
