package botkit

import "github.com/mcsteward/mcsteward/botkit/action"

// OpenScreen words the window, dialog or book that is open and that no action is using, or returns "". It never waits.
func (b *Bot) OpenScreen() string {
	pilot := b.currentLink().pilot
	if pilot == nil || pilot.Closed() {
		return ""
	}
	if senses := pilot.Senses(action.Permissions{}); senses.State != nil {
		return action.OpenScreen(senses)
	}
	return ""
}
