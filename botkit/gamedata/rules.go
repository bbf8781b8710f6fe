package gamedata

import (
	"encoding/binary"
	"hash/fnv"
	"sync"
)

// keptRules bounds the cache; one process seldom meets more than one set of tags.
const keptRules = 8

// Rules are the parts of the game that a server's tags decide: which tool digs
// what, and what a recipe accepts. They are immutable and shared.
type Rules struct {
	release *Release
	tags    Tags
	digging []digTraits // by block id
	book    func() *book
}

// Rules returns the rules under the tags that a server sent; nil gives vanilla's.
func (r *Release) Rules(sent Tags) *Rules {
	key := digest(sent)
	r.mu.Lock()
	defer r.mu.Unlock()
	if rules, ok := r.rules[key]; ok {
		return rules
	}
	rules := &Rules{release: r, tags: r.overlay(sent)}
	rules.deriveDigging()
	rules.book = sync.OnceValue(rules.deriveBook)
	if r.rules == nil || len(r.rules) >= keptRules {
		r.rules = map[uint64]*Rules{}
	}
	r.rules[key] = rules
	return rules
}

// Release returns the release that the rules belong to.
func (r *Rules) Release() *Release { return r.release }

// BlockTag returns the blocks in a tag. The slice is shared.
func (r *Rules) BlockTag(name string) []BlockID { return r.tags["block"][name] }

// ItemTag returns the items in a tag. The slice is shared.
func (r *Rules) ItemTag(name string) []ItemID { return r.tags["item"][name] }

// digest sums the hashes of all tags, so that the order of the maps is of no account.
func digest(tags Tags) (sum uint64) {
	hash := fnv.New64a()
	var text []byte
	for registry, named := range tags {
		for name, ids := range named {
			text = append(append(append(append(text[:0], registry...), 0), name...), 0)
			for _, id := range ids {
				text = binary.LittleEndian.AppendUint32(text, uint32(id))
			}
			hash.Reset()
			hash.Write(text)
			sum += hash.Sum64()
		}
	}
	return sum
}
