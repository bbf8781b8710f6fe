package proto

import "github.com/mcsteward/mcsteward/botkit/gamedata"

// Equipment is what an entity holds or wears in one slot.
type Equipment struct {
	Slot  gamedata.EquipmentSlot
	Stack Stack
}

// SetEquipment changes one or more of another entity's slots.
type SetEquipment struct {
	Entity    int32
	Equipment []Equipment
}

func (p *SetEquipment) layout(w *wire) {
	const another, maxSlots = 0x80, 128
	w.entity(&p.Entity)
	for i, more := 0, true; more && w.err == nil && !w.lost; i++ {
		if !w.writing && i < maxSlots {
			p.Equipment = append(p.Equipment, Equipment{})
		}
		if i == len(p.Equipment) {
			w.failf("%d slots", i)
			return
		}
		header := byte(p.Equipment[i].Slot)
		if i+1 < len(p.Equipment) {
			header |= another
		}
		w.byte(&header)
		more = header&another != 0
		store(w, &p.Equipment[i].Slot, gamedata.EquipmentSlot(header&^another))
		w.stack(&p.Equipment[i].Stack)
	}
}
