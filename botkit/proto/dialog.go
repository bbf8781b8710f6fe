package proto

import "github.com/mcsteward/mcsteward/botkit/nbt"

// ShowDialog opens a dialog, from 1.21.6: the one that Definition describes or,
// without that, the one with that ID in the registry dialog.
type ShowDialog struct {
	ID         int
	Definition nbt.Tag
}

func (p *ShowDialog) layout(w *wire) {
	holder := p.ID + 1
	if p.Definition.Exists() {
		holder = 0
	}
	if w.varInt(&holder); holder == 0 {
		w.nbt(&p.Definition)
	} else {
		store(w, &p.ID, holder-1)
	}
}

// ClearDialog closes the open dialog.
type ClearDialog struct{ empty }

// CustomClickAction hands a dialog's answer to a plugin. Payload may be absent.
type CustomClickAction struct {
	ID      string
	Payload nbt.Tag
}

// maxClickPayload is the most bytes that a server reads; it kicks for more.
const maxClickPayload = 65536

func (p *CustomClickAction) layout(w *wire) {
	w.identifier(&p.ID)
	payload := wire{writing: w.writing}
	if w.writing {
		payload.nbt(&p.Payload)
	}
	if w.bytes(&payload.data); len(payload.data) > maxClickPayload {
		w.failf("a payload of %d bytes exceeds the limit of %d", len(payload.data), maxClickPayload)
	}
	if !w.writing {
		payload.nbt(&p.Payload)
	}
	if payload.err != nil {
		w.fail(payload.err)
	}
}
