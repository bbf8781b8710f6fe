package game

import (
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/sandbox/blocks"
)

// protocolRecipeBook is that of 1.21.2, from which a server sends only the recipes that a player has unlocked.
const protocolRecipeBook = 768

// openStation opens the window of a block that keeps no items, if b is one.
func (p *Player) openStation(b blocks.Block) {
	switch opener := p.opener(); {
	case b.Is("stonecutter"):
		if p.game.Data.Protocol >= protocolRecipeBook { // A client numbers its buttons by this list.
			p.send(&proto.UpdateRecipes{Recipes: factsOf(p.game.tagged.StationRecipes())})
		}
		p.open(opener.Stonecutter(), "stonecutter", "stonecutter", b)
	case b.Is("smithing_table"):
		p.open(opener.SmithingTable(), "smithing", "upgrade", b)
	case b.Is("enchanting_table"):
		p.open(opener.EnchantingTable(), "enchantment", "enchant", b)
	case b.Is("*anvil"):
		p.open(opener.Anvil(), "anvil", "repair", b)
	}
}

func factsOf(recipes []*gamedata.Recipe) (all []gamedata.RecipeFacts) {
	for _, recipe := range recipes {
		all = append(all, gamedata.RecipeFacts(*recipe))
	}
	return all
}

// handleScreen takes the packets of stations, signs and books.
func (p *Player) handleScreen(packet proto.Packet) {
	switch open := p.windows.open; packet := packet.(type) {
	case *proto.ContainerButtonClick:
		if packet.Window == open.id && p.windowValid() {
			open.Press(packet.Button)
		}
	case *proto.RenameItem:
		open.Rename(packet.Name)
	case *proto.SelectTrade:
		open.SelectTrade(packet.Offer)
	case *proto.SignUpdate:
		p.writeSign(packet)
	case *proto.EditBook:
		p.editBook(packet)
	}
	p.syncWindow()
}

// readOffers reads a merchant's Offers.
func (g *Game) readOffers(data nbt.Tag) (offers []proto.Offer) {
	for tag := range data.Get("Offers", "Recipes").Items() {
		o := proto.Offer{
			First: g.StackFromTag(tag.Get("buy")), Second: g.StackFromTag(tag.Get("buyB")), Result: g.StackFromTag(tag.Get("sell")),
			Uses: int32(tag.Get("uses").Int()), MaxUses: 4, Discount: -int32(tag.Get("specialPrice").Int()),
			Demand: int32(tag.Get("demand").Int()), DemandFactor: float32(tag.Get("priceMultiplier").Float()),
		}
		if most := tag.Get("maxUses"); most.Exists() {
			o.MaxUses = int32(most.Int())
		}
		if o.SoldOut = o.Uses >= o.MaxUses; !o.First.Empty() && !o.Result.Empty() {
			offers = append(offers, o)
		}
	}
	return offers
}

func (p *Player) openMerchant(e *Entity) {
	p.openTitled(p.opener().Merchant(e.mobState.offers), "merchant", proto.Translate("entity.minecraft."+e.Kind.Name))
	p.send(&proto.MerchantOffers{Window: p.windows.open.id, Offers: e.mobState.offers, Level: 1})
}

// AddLevels changes the player's experience level.
func (p *Player) AddLevels(levels int) { p.levels = max(p.levels+levels, 0) }

func (p *Player) syncLevels() {
	if p.levels != p.sentLevels {
		p.sentLevels = p.levels
		p.send(&proto.SetExperience{Level: p.levels})
	}
}

// ShowDialog shows the player a dialog, or with the absent tag closes it.
func (p *Player) ShowDialog(definition nbt.Tag) {
	if definition.Exists() {
		p.send(&proto.ShowDialog{Definition: definition})
	} else {
		p.send(&proto.ClearDialog{})
	}
}

// ChangeRecipes adds and removes crafting recipes, as a data pack does, and tells the players of those added.
func (g *Game) ChangeRecipes(added []gamedata.RecipeFacts, removed map[gamedata.RecipeKey]bool) {
	g.tagged = g.tagged.WithRecipes(added, removed)
	unlocked := &proto.RecipeBookAdd{}
	for number, facts := range added {
		unlocked.Entries = append(unlocked.Entries, proto.RecipeEntry{Number: number, RecipeFacts: facts})
	}
	for _, p := range g.Players {
		p.windows.own.UseRules(g.tagged)
		if p.send(unlocked); g.Data.Protocol < protocolRecipeBook {
			p.send(&proto.UpdateRecipes{Recipes: append(factsOf(g.tagged.Recipes()), factsOf(g.tagged.CustomRecipes())...)})
		}
	}
}
