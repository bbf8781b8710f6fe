package path

// Pace is the fastest way in which a follower may cover open ground.
type Pace uint8

// The paces. The game charges food for a sprint only on the ground, so
// jumping makes a sprint both quicker and cheaper.
const (
	SprintJumping Pace = iota
	Sprinting
	// Walking uses up next to no food. It still sprints for a leap that needs it.
	Walking
)

// TicksAt is Ticks for a follower at that pace.
func (p Path) TicksAt(pace Pace) (ticks float64) {
	// These are what a step takes on real land, as a share of its cost.
	share := [...]float64{SprintJumping: 0.82, Sprinting: 1, Walking: 1.25}[pace]
	if pace == SprintJumping && len(p.Steps) < mostDashSteps {
		share = 1
	}
	for _, step := range p.Steps {
		if step.onOpenGround() {
			ticks += share * float64(step.Ticks)
		} else {
			ticks += float64(step.Ticks)
		}
	}
	return ticks
}
