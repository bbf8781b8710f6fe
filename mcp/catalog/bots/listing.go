package bots

import "slices"

// botFamilies lists every bot tool, in the order of the listing.
func botFamilies() []botTool {
	return slices.Concat(
		movingTools(),
		routeTools(),
		blockTools(),
		buildTools(), farmingTools(), miningTools(),
		itemTools(),
		makingTools(),
		windowTools(),
		creatureTools(),
		chatTools(),
		memoryTools(),
		lookTools(),
		selfTools(),
		scriptTools(),
		jobControlTools(),
		fleetTools(),
	)
}
