package world

import (
	"testing"

	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func rawOf(t testing.TB, snbt string) []byte {
	tag, err := nbt.Parse(snbt)
	testkit.Check(t, err)
	encoded, err := nbt.AppendNamed(nil, tag)
	testkit.Check(t, err)
	return encoded
}

func FuzzEachStack(f *testing.F) {
	for _, seed := range []string{
		`{Items:[{id:"minecraft:shulker_box",count:1,components:{"minecraft:container":[{slot:0,item:{id:"diamond",count:64}}]}}]}`,
		`{EnderItems:[{id:"bundle",Count:2b,tag:{display:{Name:'{"text":"Bag"}'},Items:[{id:"stone",Count:3b}],pages:['"one"']}}]}`,
		`{Item:{id:"a",count:2147483647,Item:{id:"b",count:2147483647,Item:{id:"c",count:2147483647,Item:{id:"d",count:2147483647}}}}}`,
		`{front_text:{messages:[{text:"a",extra:["b"]}]},CustomName:"Rex",Text1:'"x"'}`,
	} {
		f.Add(rawOf(f, seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var scanner nbt.Scanner
		holder := scanner.Value(scanner.Reset(data))
		if scanner.Err() != nil {
			return
		}
		writingOn(holder)
		stacks := 0
		eachStack(holder, func(s stack) {
			s.describe(s.name() + s.pages())
			if stacks++; s.count <= 0 || s.count > mostInStack || stacks > len(data) {
				t.Fatalf("stack %d of %d bytes has %d items", stacks, len(data), s.count)
			}
		})
	})
}
