package gamedata

// NetherPortal returns the block that fills a lit portal.
func (r *Release) NetherPortal() *Block { return r.Blocks.Named("nether_portal") }

// PortalFrame returns the item that a nether portal's frame is made of.
func (r *Release) PortalFrame() *Item { return r.Items.Named("obsidian") }

// Igniters returns the items that light a fire, the cheapest to use first.
func (r *Release) Igniters() []*Item {
	return []*Item{r.Items.Named("flint_and_steel"), r.Items.Named("fire_charge")}
}
