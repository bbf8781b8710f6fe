package bots

import (
	"fmt"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/skill/travel"
)

// followAndGuard is follow for a bot that defends its target.
func followAndGuard(a *action.Actor, target string, options travel.FollowOptions) (_ message, err error) {
	if options.Guard, err = travel.NewGuard(a.Senses); err != nil {
		return "", err
	}
	label, err := travel.Follow(a, target, options)
	if len(options.Guard.Killed) == 0 {
		return message(fmt.Sprintf("Followed and guarded %s.", label)), err
	}
	killed := action.ListCounts(options.Guard.Killed)
	if err != nil {
		return "", fmt.Errorf("after killing %s: %w", killed, err)
	}
	return message(fmt.Sprintf("Followed and guarded %s, and killed %s.", label, killed)), nil
}
