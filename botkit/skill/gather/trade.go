package gather

import "github.com/mcsteward/mcsteward/botkit/supply"

func (e *obtainRun) askVillagers() error     { return nil }
func (e *obtainRun) trade(supply.Step) error { return nil }
