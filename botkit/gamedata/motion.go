package gamedata

// Motion says which of the game's special rules of movement a block follows. Package physics holds the rules.
type Motion uint8

// The rules.
const (
	PlainMotion Motion = iota
	WaterMotion
	LadderMotion
	SlimeMotion
	HoneyMotion
	CobwebMotion
	BerryBushMotion
	PowderSnowMotion
	BubblesMotion
	ScaffoldingMotion
	BambooMotion
	DripstoneMotion
)

var motions = map[string]Motion{
	"water":             WaterMotion,
	"ladder":            LadderMotion,
	"slime_block":       SlimeMotion,
	"honey_block":       HoneyMotion,
	"cobweb":            CobwebMotion,
	"sweet_berry_bush":  BerryBushMotion,
	"powder_snow":       PowderSnowMotion,
	"bubble_column":     BubblesMotion,
	"scaffolding":       ScaffoldingMotion,
	"bamboo":            BambooMotion,
	"pointed_dripstone": DripstoneMotion,
}
