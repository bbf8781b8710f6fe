package proto

// InitializeBorder describes the world border of the dimension that a player has entered.
type InitializeBorder struct {
	SetBorderCenter
	SetBorderLerpSize
	// Farthest bounds the border on each side. The warning tints the screen of a player who comes near.
	Farthest, WarningBlocks, WarningTime int
}

func (p *InitializeBorder) layout(w *wire) {
	p.SetBorderCenter.layout(w)
	p.SetBorderLerpSize.layout(w)
	w.varInt(&p.Farthest)
	w.varInt(&p.WarningBlocks)
	w.varInt(&p.WarningTime)
}

// SetBorderCenter moves the world border.
type SetBorderCenter struct{ X, Z float64 }

func (p *SetBorderCenter) layout(w *wire) {
	w.float64(&p.X)
	w.float64(&p.Z)
}

// SetBorderSize gives the world border's width, in blocks.
type SetBorderSize struct{ Size float64 }

func (p *SetBorderSize) layout(w *wire) { w.float64(&p.Size) }

// SetBorderLerpSize has the world border's width change evenly over a time.
type SetBorderLerpSize struct {
	From, To float64
	Ticks    int64
}

func (p *SetBorderLerpSize) layout(w *wire) {
	w.float64(&p.From)
	w.float64(&p.To)
	perTick := int64(1)
	if w.protocol < v1_21_11 {
		perTick = 50 // milliseconds
	}
	time := p.Ticks * perTick
	w.varLong(&time)
	store(w, &p.Ticks, time/perTick)
}
