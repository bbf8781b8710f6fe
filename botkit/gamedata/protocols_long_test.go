//go:build long

package gamedata_test

import "github.com/mcsteward/mcsteward/botkit/gamedata"

func comparedProtocols() []int { return append(gamedata.Protocols(), 776, 777) }
