package path

// node is a spot that the search has reached, with the cheapest way to it so far.
type node struct {
	spot   spot
	ticks  float32
	parent int32
	move   Move
	digs   bool
	closed bool
}

// nodes finds a search's nodes by block. It is an open-addressed table, which
// is several times faster than a map here and can be emptied for reuse.
type nodes struct {
	all []node
	// slots holds indices into all, plus one.
	slots []int32
}

const fewestSlots = 1 << 12

func (n *nodes) reset() {
	n.all = n.all[:0]
	n.resize(fewestSlots)
}

func (n *nodes) resize(size int) {
	if cap(n.slots) < size {
		n.slots = make([]int32, size)
	}
	n.slots = n.slots[:size]
	clear(n.slots)
	for i := range n.all {
		*n.slot(&n.all[i].spot) = int32(i) + 1
	}
}

func (n *nodes) slot(s *spot) *int32 {
	hash := uint32(s.x)*0x9E3779B1 + uint32(s.z)*0x85EBCA77 + uint32(s.feet>>4)*0xC2B2AE3D
	mask := uint32(len(n.slots) - 1)
	for i := (hash ^ hash>>15) & mask; ; i = (i + 1) & mask {
		slot := &n.slots[i]
		if *slot == 0 {
			return slot
		}
		if known := &n.all[*slot-1].spot; known.x == s.x && known.z == s.z && known.feet>>4 == s.feet>>4 {
			return slot
		}
	}
}

// at returns the index of the node in a spot's block, and whether it is new.
func (n *nodes) at(s *spot) (index int32, added bool) {
	slot := n.slot(s)
	if *slot != 0 {
		return *slot - 1, false
	}
	n.all = append(n.all, node{})
	n.all[len(n.all)-1].spot = *s
	*slot = int32(len(n.all))
	if 2*len(n.all) > len(n.slots) {
		n.resize(4 * len(n.slots))
	}
	return int32(len(n.all)) - 1, true
}
