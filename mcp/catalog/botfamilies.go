package catalog

import "slices"

// botFamilies lists every bot tool, in the order of the listing.
func botFamilies() []botTool {
	return slices.Concat(
		blockTools(),
		itemTools(),
		makingTools(),
		creatureTools(),
		chatTools(),
		selfTools(),
		scriptTools(),
		jobControlTools(),
		fleetTools(),
	)
}
