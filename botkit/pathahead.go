package botkit

import "github.com/mcsteward/mcsteward/botkit/cube"

// PathAhead is action.Senses.PathAhead, but never waits, and makes no bot join.
func (b *Bot) PathAhead(caller Caller) []cube.Pos {
	if pilot := b.currentLink().pilot; pilot != nil {
		return pilot.Senses(caller.Permissions).PathAhead()
	}
	return nil
}
