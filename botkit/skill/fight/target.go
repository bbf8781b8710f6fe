package fight

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
)

// ChooseTarget returns the entity that typed describes, as Senses.FindEntities reads it. It takes
// the nearest, but a monster before an animal. Only its number picks a mob that seems to be
// someone's, and only its number or kind picks a villager, a golem or an animal that can be tamed.
func ChooseTarget(s action.Senses, typed string, radius float64) (client.Entity, error) {
	nearest, err := s.NearestEntity(typed, radius)
	if err != nil || strings.TrimLeft(typed, "# ") == strconv.Itoa(int(nearest.ID)) {
		return nearest, err
	}
	found, _ := s.FindEntities(typed, radius) // NearestEntity has read the same words.
	found = slices.DeleteFunc(found, func(e client.Entity) bool { return whySpared(e, typed) != "" })
	if len(found) == 0 {
		return client.Entity{}, fmt.Errorf("every %.40q within %.0f blocks is spared: the nearest, %s, %s. To attack it all the same, give its number",
			typed, radius, s.Sight(nearest).Label(), whySpared(nearest, typed))
	}
	return found[max(slices.IndexFunc(found, func(e client.Entity) bool { return e.Type.Category == gamedata.Hostile && action.Exposed(s, e) }), 0)], nil
}

func whySpared(e client.Entity, typed string) string {
	loose := !strings.Contains(gamedata.Normalize(typed), e.Type.Name)
	switch {
	case !e.Type.IsMob():
		return ""
	case e.Named:
		return "has a name"
	case e.Tame:
		return "is tame"
	case e.Leashed || e.Saddled || e.Carted:
		return "is on a lead, saddled or in a vehicle"
	case loose && e.Type.Is(gamedata.Pet|gamedata.Mount|gamedata.Friend):
		return "is of a kind that players keep"
	}
	return ""
}
