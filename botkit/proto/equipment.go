package proto

// EquipmentSlot is numbered as in SetEquipment.
type EquipmentSlot byte

// The slots. Only animals have the last two, and a saddle is equipment only from 1.21.5.
const (
	SlotMainHand EquipmentSlot = iota
	SlotOffHand
	SlotFeet
	SlotLegs
	SlotChest
	SlotHead
	SlotBody
	SlotSaddle
)

// Equipment is what an entity holds or wears in one slot.
type Equipment struct {
	Slot  EquipmentSlot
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
		store(w, &p.Equipment[i].Slot, EquipmentSlot(header&^another))
		w.stack(&p.Equipment[i].Stack)
	}
}
