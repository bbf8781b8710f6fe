package farm

import (
	"fmt"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/cube"
)

// Farmed is the work in a field that the server confirmed.
type Farmed struct {
	// Harvested and Sown count plants, by crop. Sown includes those that were sown again.
	Harvested map[string]int `json:"harvested"`
	Sown      map[string]int `json:"sown"`
	Tilled    int            `json:"tilled"`
	// Water is where the bot poured some, and Dry counts the plants that it sowed out of the reach of any.
	Water []cube.Pos `json:"water,omitempty"`
	Dry   int        `json:"dry,omitempty"`
	// Unsown counts the bare places in the fields nearby for which the bot had no seed.
	Unsown int `json:"unsown,omitempty"`
	// BoneMeal counts the doses that were spent.
	BoneMeal int `json:"boneMeal,omitempty"`
	// Growing counts the plants that are not ripe now, and Protected the places that were left alone.
	Growing   int `json:"growing"`
	Protected int `json:"protected,omitempty"`
	// Ornaments counts the ripe cane that was left because it seems to be decoration.
	Ornaments int `json:"ornaments,omitempty"`
	// Bare are the places that were harvested, and could not be sown again.
	Bare []cube.Pos `json:"bare,omitempty"`
	// Failed counts the places at which something went wrong, and WhyFailed is the last reason.
	Failed    int    `json:"failed,omitempty"`
	WhyFailed string `json:"whyFailed,omitempty"`
	// Left says why some of the harvest is still on the ground.
	Left string `json:"left,omitempty"`
}

func (f Farmed) idle() bool {
	return len(f.Harvested)+len(f.Sown)+f.Tilled+len(f.Water)+f.BoneMeal == 0
}

func (f Farmed) String() string {
	var told []string
	tell := func(happened bool, format string, values ...any) {
		if happened {
			told = append(told, fmt.Sprintf(format, values...))
		}
	}
	tell(f.idle(), "Nothing was harvested or sown.")
	tell(len(f.Harvested) > 0, "Plants harvested: %s.", action.ListCounts(f.Harvested))
	tell(f.Tilled > 0, "Blocks tilled: %d.", f.Tilled)
	tell(len(f.Water) > 0, "Poured water at %s.", strings.Trim(fmt.Sprint(f.Water), "[]"))
	tell(len(f.Sown) > 0, "Sown: %s.", action.ListCounts(f.Sown))
	tell(f.Dry > 0, "With no water within %d blocks, %d of them will grow slowly; the bot waters a new field if it has a bucket and there is a pond.", waterReach, f.Dry)
	tell(f.Unsown > 0, "Bare places for which the bot has no seed: %d.", f.Unsown)
	tell(f.BoneMeal > 0, "Bone meal spent: %d.", f.BoneMeal)
	tell(f.Growing > 0, "Plants still growing: %d.", f.Growing)
	tell(f.Protected > 0, "Protected places left alone: %d.", f.Protected)
	tell(f.Ornaments > 0, "Stalks of cane by a building left as ornaments: %d; they are cut only in a field given by its corners.", f.Ornaments)
	tell(len(f.Bare) > 0, "Harvested but not sown again: %s.", strings.Trim(fmt.Sprint(f.Bare), "[]"))
	tell(f.WhyFailed != "", "Places where the work failed: %d (%s).", f.Failed, f.WhyFailed)
	tell(f.Left != "", "Not all was picked up: %s.", f.Left)
	return strings.Join(told, " ")
}

// explain puts what was done in front of a failure, since advice follows an error's text.
func (f Farmed) explain(err error) error {
	if err == nil || f.idle() {
		return err
	}
	return fmt.Errorf("(%v) %w", f, err)
}
