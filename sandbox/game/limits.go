package game

import (
	"fmt"

	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/sandbox/lang"
)

// Where vanilla and Paper differ, the stricter holds. Real servers measure some
// of these in real time; here all are in ticks, so that they also apply in tests that step the server.
const (
	keepAliveInterval = TicksPerSecond
	keepAliveTimeout  = 15 * TicksPerSecond

	packetWindow = 7 * TicksPerSecond
	maxPackets   = 7 * 500

	// Each message adds spamCost, each tick takes one off, and spamLimit kicks.
	spamCost  = 20
	spamLimit = 200

	useWindow = 6
	maxUses   = 9

	maxDropsPerTick = 20
	recipeLimit     = 20
)

// limits is how much a client has been sending.
type limits struct {
	// keepAlives is the ticks at which the unanswered ones were sent, which are also their ids.
	keepAlives []int64

	packetsByTick [packetWindow]int
	packets       int

	chatSpam, commandSpam, recipeSpam int

	usesSince   int64
	uses, drops int
}

func (p *Player) tickLimits() {
	l, now := &p.limits, p.game.Age
	l.chatSpam, l.commandSpam, l.recipeSpam, l.drops = max(l.chatSpam-1, 0), max(l.commandSpam-1, 0), max(l.recipeSpam-1, 0), 0
	oldest := &l.packetsByTick[now%packetWindow]
	l.packets, *oldest = l.packets-*oldest, 0
	if len(l.keepAlives) > 0 && now-l.keepAlives[0] >= keepAliveTimeout {
		p.kick(timedOut(), "a keep-alive went unanswered")
	} else if p.age%keepAliveInterval == 0 {
		l.keepAlives = append(l.keepAlives, now)
		p.send(&proto.KeepAlive{ID: now})
	}
}

func timedOut() lang.Message { return lang.New("disconnect.timeout", "Timed out") }

func (p *Player) answerKeepAlive(id int64) {
	if pending := p.limits.keepAlives; len(pending) > 0 && pending[0] == id {
		p.limits.keepAlives = pending[1:]
		return
	}
	p.kick(timedOut(), "a keep-alive answer that was wrong, repeated or out of order")
}

func (p *Player) countPacket() {
	p.limits.packetsByTick[p.game.Age%packetWindow]++
	if p.limits.packets++; p.limits.packets > maxPackets {
		p.kick(lang.New("disconnect.exceeded_packet_rate", "Kicked for exceeding packet rate limit"), "over 500 a second")
	}
}

func (p *Player) countSpam(counter *int) {
	if *counter += spamCost; *counter >= spamLimit && !p.game.Roster.Operators.Has(p.UUID) {
		p.kick(lang.New("disconnect.spam", "Kicked for spamming"), "chat and commands")
	}
}

func (p *Player) mayUse() bool {
	l := &p.limits
	if now := p.game.Age; l.uses == 0 || now-l.usesSince >= useWindow {
		l.usesSince, l.uses = now, 0
	}
	if l.uses++; l.uses > maxUses {
		p.ignore("more than %d uses in %d ticks", maxUses, useWindow)
	}
	return l.uses <= maxUses
}

func (p *Player) mayDrop() bool {
	if p.limits.drops++; p.limits.drops > maxDropsPerTick {
		p.game.Log.Warn("%s dropped their items too quickly!", p.Name)
		p.kick(lang.Literal("You dropped your items too quickly (Hacking?)"), fmt.Sprint("over ", maxDropsPerTick, " in a tick"))
	}
	return !p.gone
}

// placeRecipe does nothing else, since no recipe is ever unlocked in the book.
func (p *Player) placeRecipe() {
	p.ignore("place_recipe for a locked recipe")
	if p.limits.recipeSpam++; p.limits.recipeSpam >= recipeLimit {
		p.kick(lang.New("disconnect.spam", "Kicked for spamming"), "place_recipe")
	}
}
