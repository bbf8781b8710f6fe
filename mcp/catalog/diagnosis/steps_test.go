package diagnosis

import (
	"testing"

	"github.com/mcsteward/mcsteward/admin/diagnose"
)

func TestStepsBecomeSentences(t *testing.T) {
	for want, steps := range map[string][]diagnose.Step{
		"Install Vault and WorldEdit, or set Shop aside with plugin_toggle. Then restart.": {
			{Action: diagnose.Install, Target: "Vault"}, {Action: diagnose.Install, Target: "WorldEdit"}, {Action: diagnose.Disable, Target: "Shop", Alternative: true},
		},
		"Update cogs (2 or later), or set a or b aside with plugin_toggle. Then restart.": {
			{Action: diagnose.Update, Target: "cogs", Versions: "2 or later"},
			{Action: diagnose.Disable, Target: "a", Alternative: true}, {Action: diagnose.Disable, Target: "b", Alternative: true},
		},
		"Make a backup with backup_create. If it happens again, set the plugin or mod at fault aside with plugin_toggle.": {
			{Action: diagnose.MakeBackup}, {Action: diagnose.Disable, Condition: "if it happens again"},
		},
		`Install Vault and WorldEdit with plugin_install (name "Vault, WorldEdit"), or set Shop aside with plugin_toggle. plugin_install restarts the server itself; after any other change, restart.`: {
			{Action: diagnose.Install, Target: "Vault", NamesJar: true}, {Action: diagnose.Install, Target: "WorldEdit", NamesJar: true}, {Action: diagnose.Disable, Target: "Shop", Alternative: true},
		},
		`Update a with plugin_install (name "a"), or update b with plugin_install (name "b").`: {
			{Action: diagnose.Update, Target: "a", NamesJar: true}, {Action: diagnose.Update, Target: "b", NamesJar: true, Alternative: true},
		},
		"Check the disk.": {{Action: diagnose.ByHand, Detail: "check the disk"}},
	} {
		if got := DescribeSteps(steps); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestBesideAnotherLauncherNoStepNamesAToolThatIsMissing(t *testing.T) {
	findings := []diagnose.Finding{{Next: []diagnose.Step{
		{Action: diagnose.Restart}, {Action: diagnose.UpgradeServer, Target: "Paper"}, {Action: diagnose.SetMemory, Detail: "give it more memory"}, {Action: diagnose.FindCulprit},
	}}}
	leaveToOwner(findings)
	const want = "Restart the server where it is run. Update Paper. Give it more memory. " +
		"Find the plugin or mod at fault by setting half of them aside with plugin_toggle, and restarting."
	if got := DescribeSteps(findings[0].Next); got != want {
		t.Errorf("got %q", got)
	}
}
