//go:build unix && peers

package e2e

import (
	"strings"

	"github.com/mcsteward/mcsteward/test/testkit"
)

// workScreens follows a menu to a dialog and on to trades, reads the server's recipes, and writes a sign and a book.
func (g javaGame) workScreens() {
	g.call("get_recipe", args{"itemName": "Magic Wand"}, `2 stick named "Magic Wand" from 1 planks of any kind (A) + 1 bone or flint (B)`, "A/B")
	g.call("get_recipe", args{"itemName": "leather"}, "1 rotten_flesh, in the smoker", "1 oak_log, in the stonecutter", "rabbit_hide")

	g.call("send_chat", args{"message": "/menu"}, `The bot has the window "Shop" open`)
	g.call("window", args{"action": "list"}, "slot 0, 1, 2, 3, 5, 6, 7, 8: 1 glass_pane", `slot 4: 1 cake (named "Order") with the lore "Costs 5 coins"`)
	g.call("window", args{"action": "click", "slot": 0}, `Window "Shop"`, "Inventory unchanged")
	g.call("window", args{"action": "click", "item": "Order"})
	g.awaitScreen(`input "count", labelled "How many": a number from 1 to 9`)
	g.call("window", args{"action": "click", "button": "Send", "inputs": args{"name": "Ann", "count": 3}}, "shop:order 3.0 for Ann")
	g.awaitScreen("offer 1: 6 bread for 9 emerald, 1 wheat; 10 left")
	g.call("window", args{"action": "close"}, "Nothing is open")

	sign := firstPosition(g.t, g.call("get_position", nil)).Pos().Offset(0, 2, 0)
	g.console("setblock " + xyz(sign) + " oak_sign")
	at := args{"x": sign.X, "y": sign.Y, "z": sign.Z}
	g.awaitAnswer("get_block_info", at, "oak_sign")
	g.call("use", args{"x": sign.X, "y": sign.Y, "z": sign.Z, "face": "back", "text": "Grüße\naus Java"})
	g.call("get_block_info", at, `"Grüße\naus Java" on the back`)
	g.console("setblock " + xyz(sign) + " air")

	g.console("give Steward writable_book 1")
	g.awaitAnswer("list_inventory", nil, "writable_book")
	g.call("use", args{"text": "One\fTwo", "title": "Diary"}, "2 pages")
	g.call("use", args{"item": "Diary"}, `by "Steward"`, `page 2: "Two"`)
}

func (g javaGame) awaitScreen(text string) { g.awaitAnswer("window", args{"action": "list"}, text) }

func (g javaGame) awaitAnswer(name string, arguments args, text string) {
	g.t.Helper()
	testkit.Eventually(g.t, name+" to show "+text, func() bool { return strings.Contains(g.call(name, arguments), text) })
}
