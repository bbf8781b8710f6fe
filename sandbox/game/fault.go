package game

import "fmt"

// FaultKind is how the server answered a client that broke a rule.
type FaultKind uint8

const (
	// Correction is a move that was undone by a teleport.
	Correction FaultKind = iota
	// Kick is a disconnection. Those that an operator orders are not faults.
	Kick
	// Ignored is an action that was dropped without a word: out of reach, too early or too fast.
	Ignored
)

func (k FaultKind) String() string { return [...]string{"correction", "kick", "ignored"}[k] }

// Fault is one broken rule.
type Fault struct {
	Kind   FaultKind
	Player string
	Tick   int64
	Reason string
}

func (f Fault) String() string {
	return fmt.Sprintf("tick %d: %s: %s: %s", f.Tick, f.Player, f.Kind, f.Reason)
}

// keptFaults is how many of each kind are remembered; all are counted.
const keptFaults = 200

// Faults records what clients have done wrong.
type Faults struct {
	// Counts is by FaultKind.
	Counts [Ignored + 1]int
	Kept   []Fault
}

// RecordFault counts a fault.
func (g *Game) RecordFault(kind FaultKind, player, reason string) {
	if g.Faults.Counts[kind]++; g.Faults.Counts[kind] <= keptFaults {
		g.Faults.Kept = append(g.Faults.Kept, Fault{kind, player, g.Age, reason})
	}
}

func (p *Player) ignore(format string, args ...any) {
	p.game.RecordFault(Ignored, p.Name, fmt.Sprintf(format, args...))
}
