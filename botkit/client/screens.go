package client

import (
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

// Screens is what the server shows the player besides windows. A new one replaces the last.
type Screens struct {
	// Opened counts all that the server has opened, windows included.
	Opened int
	// Dialog is the definition of the open dialog.
	Dialog nbt.Tag
	Book   *proto.Book
	// SignEditor stays set after the bot has clicked or placed a sign and written nothing. Prompt
	// says that the server opened it unasked instead, as plugins do to have something typed.
	SignEditor *proto.OpenSignEditor
	Prompt     bool
	// Working says that an action has the open window in use, and will close it.
	Working bool
	// Block is the block whose window was left open, if that is known.
	Block *cube.Pos
}

// Dismiss closes the dialog, book or sign editor. The server is not told, as by the game's own client.
func (s *Screens) Dismiss() { *s = Screens{Opened: s.Opened, Working: s.Working, Block: s.Block} }

func (c *Client) handleScreen(packet proto.Packet) (handled bool) {
	next := Screens{Opened: c.Screens.Opened + 1, Working: c.Screens.Working}
	switch packet := packet.(type) {
	case *proto.OpenScreen:
		c.Inventory.Apply(packet)
		c.Screens = next
		return true
	case *proto.ContainerClose: // The game's client closes whatever it shows, and plugins count on that.
		c.Screens = Screens{Opened: c.Screens.Opened, Working: c.Screens.Working}
		return false
	case *proto.ShowDialog:
		if next.Dialog = packet.Definition; !next.Dialog.Exists() {
			next.Dialog = c.Registries.Dialog(packet.ID)
		}
	case *proto.ClearDialog:
		c.Screens.Dialog = nbt.Tag{}
		return true
	case *proto.OpenBook:
		next.Book = c.Inventory.Equipped(gamedata.EquipmentSlot(packet.Hand)).Details().Book
	case *proto.OpenSignEditor:
		next.SignEditor, next.Prompt = packet, packet.Pos.Vec().Distance(c.lastClicked.Vec()) > 1
	default:
		return false
	}
	next.Block = c.Screens.Block // The window is still there beneath.
	c.Screens = next
	return true
}
