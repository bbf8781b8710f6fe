package sandbox

import (
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/sandbox/game"
)

// Sign returns what the sign at pos in the overworld says.
func (s *Server) Sign(pos cube.Pos) proto.Sign {
	return read(s, func(g *game.Game) proto.Sign { return g.Overworld().Sign(pos) })
}

// ChangeRecipes adds and removes crafting recipes for the players who are online, as a data pack does.
func (s *Server) ChangeRecipes(added []gamedata.RecipeFacts, removed map[gamedata.RecipeKey]bool) {
	read(s, func(g *game.Game) struct{} {
		g.ChangeRecipes(added, removed)
		return struct{}{}
	})
}
