package action

import "github.com/mcsteward/mcsteward/botkit/proto"

// BeginUse starts to draw the bow, or raise the shield, that is in a hand. Until
// EndUse the action must set Input.UsingItem in each tick, which slows the body.
func BeginUse(a *Actor, hand proto.Hand) error {
	if err := a.May(Using); err != nil {
		return err
	}
	if err := a.paceClick(); err != nil {
		return err
	}
	a.pilot.client.UseItemIn(hand)
	return nil
}

// EndUse lowers a shield, or shoots a bow along the view that the server last heard of.
func EndUse(a *Actor) { a.Send(&proto.PlayerAction{Action: proto.ReleaseUseItem}) }

// CancelUse lowers a drawn bow without a shot, by switching to another slot and back.
func CancelUse(a *Actor) {
	selected := a.Inventory.Selected()
	a.selectHotbar(max(1-selected, 0))
	a.selectHotbar(selected)
}
