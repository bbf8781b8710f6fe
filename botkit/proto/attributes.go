package proto

// Operation is how a Modifier applies.
type Operation int

// The operations, in the order in which they apply.
const (
	AddValue Operation = iota
	AddMultipliedBase
	AddMultipliedTotal
)

// Modifier changes an attribute, for a reason that ID names, such as "sprinting".
type Modifier struct {
	ID        string
	Amount    float64
	Operation Operation
}

// Attribute is a quantity such as movement speed.
type Attribute struct {
	// ID is one in Release.Attributes.
	ID        int
	Base      float64
	Modifiers []Modifier
}

// Value returns the base with every modifier applied but the one named except.
// A client predicts "sprinting" itself, so it leaves that out.
func (a Attribute) Value(except string) float64 {
	added, ofBase, ofTotal := a.Base, 1.0, 1.0
	for _, m := range a.Modifiers {
		switch {
		case m.ID == except:
		case m.Operation == AddValue:
			added += m.Amount
		case m.Operation == AddMultipliedBase:
			ofBase += m.Amount
		default:
			ofTotal *= 1 + m.Amount
		}
	}
	return added * ofBase * ofTotal
}

// UpdateAttributes replaces some of an entity's attributes.
type UpdateAttributes struct {
	Entity     int32
	Attributes []Attribute
}

func (p *UpdateAttributes) layout(w *wire) {
	w.entity(&p.Entity)
	list(w, &p.Attributes, func(w *wire, a *Attribute) {
		w.varInt(&a.ID)
		w.float64(&a.Base)
		list(w, &a.Modifiers, func(w *wire, m *Modifier) {
			w.identifier(&m.ID)
			w.float64(&m.Amount)
			enum(w, &m.Operation, AddMultipliedTotal)
		})
	})
}

// UpdateMobEffect starts or renews an effect.
type UpdateMobEffect struct {
	Entity int32
	// Effect is an id in Release.Effects; Amplifier is its level less one.
	Effect, Amplifier int
	// Ticks is -1 for an effect without end.
	Ticks                    int
	Ambient, Particles, Icon bool
}

func (p *UpdateMobEffect) layout(w *wire) {
	w.entity(&p.Entity)
	w.varInt(&p.Effect)
	w.varInt(&p.Amplifier)
	w.varInt(&p.Ticks)
	w.bits(&p.Ambient, &p.Particles, &p.Icon)
}

// RemoveMobEffect ends an effect.
type RemoveMobEffect struct {
	Entity int32
	Effect int
}

func (p *RemoveMobEffect) layout(w *wire) {
	w.entity(&p.Entity)
	w.varInt(&p.Effect)
}
