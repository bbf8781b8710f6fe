package plugins

import (
	"fmt"
	"strings"
)

// String describes the plugin in one line, and each problem in another. Its author chose the words.
func (p Plugin) String() string {
	facts := []string{p.File}
	add := func(when bool, text string) {
		if when {
			facts = append(facts, text)
		}
	}
	add(!p.Enabled, "disabled")
	add(p.Loader != "", string(p.Loader))
	add(p.ID != "" && p.ID != p.Name, "id "+p.ID)
	add(p.Game != "" && p.Loader.folder() == pluginsFolder, "API "+p.Game)
	add(p.Game != "" && p.Loader.folder() == modsFolder, "Minecraft "+p.Game)
	add(p.ClientOnly, "client only")
	var needs []string
	for _, need := range p.Needs {
		needs = append(needs, need.String())
	}
	add(len(needs) > 0, "needs "+strings.Join(needs, ", "))
	add(len(p.Optional) > 0, "optional "+strings.Join(p.Optional, ", "))
	text := oneLine(fmt.Sprintf("%.80s %.60s", p.Name, p.Version)) + " (" + oneLine(fmt.Sprintf("%.1000s", strings.Join(facts, "; "))) + ")"
	if p.Update != nil {
		text += "\n  " + oneLine(fmt.Sprintf("At the next start it is replaced by version %.60s, from %.300s", p.Update.Version, p.Update.File))
	}
	for _, problem := range p.Problems {
		text += "\n  Problem: " + oneLine(fmt.Sprintf("%.400s", problem.Text))
	}
	return text
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
