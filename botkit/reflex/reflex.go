// Package reflex holds what a bot does unasked to stay alive, with or without a job.
package reflex

import "github.com/mcsteward/mcsteward/botkit/action"

// Default returns the reflexes of every bot, the most urgent first.
func Default() []action.Reflex {
	return []action.Reflex{Escape(), Hide(), Arm(), Flee(), Defend(), Eat(), Emerge(), Sleep(), StepOut(), DigIn(), Return()}
}

// noPlacing keeps a reflex from spending blocks, or leaving any behind.
func noPlacing() []action.Ability { return []action.Ability{action.Placing} }
