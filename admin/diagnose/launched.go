package diagnose

import (
	"slices"
	"strings"
)

// fitToLaunch returns the step's action, given that mcsteward can change how a server runs only if it launches it.
func (d *diagnosing) fitToLaunch(step Step) Action {
	isLaunched := !d.status.LastStarted().IsZero()
	canUpgrade := isLaunched && slices.Contains([]string{"Paper", "vanilla", "Fabric"}, d.status.Software.Flavour)
	switch {
	case step.Action == Update && strings.HasPrefix(step.Target, "the server") && canUpgrade:
		return UpgradeServer
	case step.Action == SetMemory && !isLaunched, step.Action == FindCulprit && (!isLaunched || len(enabledOnly(d.installed)) == 0):
		return ByHand
	}
	return step.Action
}
