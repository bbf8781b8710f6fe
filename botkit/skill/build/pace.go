package build

// clickTicks is the time between two right-clicks of the game's own client while the button is held.
const clickTicks = 4

// noteClick records that the server has answered a right-click, which was made at least a tick ago.
func (b *builder) noteClick() { b.nextClick = b.Now - 1 + clickTicks }

// awaitClick waits until a click that takes so many ticks to aim comes no sooner than a player's would.
// Whatever the bot has done since its last click, such as a step, counts towards the wait.
func (b *builder) awaitClick(aimTicks int64) error {
	for b.Now+aimTicks < b.nextClick {
		// A bot that has sneaked to an edge must not slide off it.
		wait := b.Idle
		if b.Body.Sneaking && b.Body.OnGround {
			b.Input.Sneak, wait = true, b.Wait
		}
		if err := wait(1); err != nil {
			return err
		}
	}
	return nil
}
