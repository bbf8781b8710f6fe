package gamedata

// BlockTrait holds for all states of a block; Flags hold for one state.
type BlockTrait uint32

// The traits.
const (
	Bed BlockTrait = 1 << iota
	Door
	Trapdoor
	FenceGate
	Slab
	Stairs
	Cauldron
	Sapling
	Scaffolding   // can be stood on and climbed through
	Lidded        // does not open under a full block
	Container     // opens a window in which items can be put
	HoldsThings   // may spill or lose its contents when it is dug
	Freestanding  // is no full cube, but stays in place without its neighbours
	Irreplaceable // players build farms around it, and no tool makes it drop
	Trampled      // is damaged by a landing
	Unsteady      // is no footing: it stands off centre, or tips over
	Triggered     // does something when a body enters it
	Portal        // takes a body to another dimension
	NetherPortal  // is the kind of Portal that leads both ways
	Melts         // leaves water when it is dug
	Notable       // a player would take note of it, although it neither reacts nor harms
	RipensLast    // drops its fruit only in its last state
	Crumbles      // drops four pieces, which make the block again
)

var blockTraits = newTraitTable(map[BlockTrait]string{
	Bed:         "*_bed",
	Door:        "*_door",
	Trapdoor:    "*_trapdoor",
	FenceGate:   "*_fence_gate",
	Slab:        "*_slab",
	Stairs:      "*_stairs",
	Cauldron:    "*cauldron",
	Sapling:     "*_sapling",
	Scaffolding: "scaffolding",
	Lidded:      "chest *_chest",
	Container:   "chest *_chest *shulker_box barrel hopper dispenser dropper crafter brewing_stand *furnace smoker crafting_table",
	HoldsThings: "*chest barrel *shulker_box *furnace smoker hopper dispenser dropper crafter brewing_stand *shelf !bookshelf jukebox lectern *spawner",
	Freestanding: "*_slab *_stairs *_fence *_fence_gate *_wall *_pane *_bars *_trapdoor *chain *chest hopper *cauldron composter *_rod grindstone " +
		"lectern stonecutter enchanting_table brewing_stand daylight_detector soul_sand mud honey_block dirt_path *_skull *_head !piston_head",
	Irreplaceable: "spawner trial_spawner vault budding_amethyst",
	Trampled:      "farmland turtle_egg",
	Unsteady:      "bamboo pointed_dripstone big_dripleaf",
	Triggered:     "bubble_column tripwire nether_portal end_portal end_gateway *_pressure_plate",
	Portal:        "nether_portal end_portal",
	NetherPortal:  "nether_portal",
	Melts:         "ice",
	Notable:       "*_log *_ore *spawner *_portal",
	Crumbles:      "snow_block clay",
	RipensLast:    "sweet_berry_bush cocoa mangrove_propagule",
})

// Is reports whether the block has any of traits.
func (b *Block) Is(traits BlockTrait) bool { return b.traits&traits != 0 }

// ExplodesIn reports whether using the block in that dimension blows it up.
func (b *Block) ExplodesIn(dimension string) bool {
	return b.Is(Bed) && dimension != "overworld" || b.Name == "respawn_anchor" && dimension != "the_nether"
}

// MayGrowInto reports whether the block can turn into other by itself, as grass spreads to dirt.
func (b *Block) MayGrowInto(other *Block) bool {
	return b.Name == "dirt" && (other.Name == "grass_block" || other.Name == "mycelium")
}
