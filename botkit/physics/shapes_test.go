package physics_test

import (
	"bufio"
	"compress/gzip"
	"encoding/json"
	"io"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// The bot and the sandbox share one table of shapes, so a fault in it would pass
// between them. These tests hold the table against sources that share none of our code.

func open262(t *testing.T, name string) io.Reader {
	file, err := os.Open(testkit.RealData(t, "gamedata", "26.2", name))
	testkit.Check(t, err)
	t.Cleanup(func() { file.Close() })
	unpacked, err := gzip.NewReader(file)
	testkit.Check(t, err)
	return unpacked
}

// eachState calls check with each state of 26.2 that the release has too, its id there, and its place among its block's.
func eachState(t *testing.T, data *gamedata.Release, check func(name string, ours gamedata.State, id, offset int)) {
	var blocks map[string]struct {
		States []struct {
			ID         int
			Properties map[string]string
		}
	}
	testkit.Check(t, json.NewDecoder(open262(t, "blocks.json.gz")).Decode(&blocks))
	compared := 0
	for name, theirs := range blocks {
		block := data.Blocks.Named(gamedata.Bare(name))
		if block == nil {
			continue
		}
		for _, state := range theirs.States {
			ours, known := block.Default, true
			for property, value := range state.Properties {
				var valid bool
				ours, valid = data.With(ours, property, value)
				known = known && valid
			}
			if known {
				compared++
				check(block.Name, ours, state.ID, state.ID-theirs.States[0].ID)
			}
		}
	}
	if t.Logf("%d of %d states compared", compared, data.States()); compared < data.States()*99/100 {
		t.Error("too few")
	}
}

// sameSpace reports whether two lists of boxes fill the same space, however they are cut up.
func sameSpace(ours []cube.Box, theirs [][6]float64) bool {
	var boxes []cube.Box
	for _, c := range theirs {
		boxes = append(boxes, cube.Box{Min: cube.Vec{X: c[0], Y: c[1], Z: c[2]}, Max: cube.Vec{X: c[3], Y: c[4], Z: c[5]}})
	}
	shared := func(these, those []cube.Box) (volume float64) {
		for _, a := range these {
			for _, b := range those {
				size := a.Nearest(b.Max).Sub(a.Nearest(b.Min))
				volume += size.X * size.Y * size.Z
			}
		}
		return volume
	}
	return shared(ours, ours)+shared(boxes, boxes)-2*shared(ours, boxes) < 1e-6
}

func newest(t *testing.T) *gamedata.Release {
	data, err := gamedata.ByProtocol(775)
	testkit.Check(t, err)
	return data
}

func TestShapesAgreeWithThoseOfTheNextRelease(t *testing.T) {
	var table struct {
		Blocks map[string]json.RawMessage
		Shapes map[int][][6]float64
	}
	testkit.Check(t, json.NewDecoder(open262(t, "rosegold_blockCollisionShapes.json.gz")).Decode(&table))
	data, numbers, failed := newest(t), map[string][]int{}, map[string]bool{}
	for name, raw := range table.Blocks {
		var list []int
		testkit.Check(t, json.Unmarshal([]byte("["+strings.Trim(string(raw), "[]")+"]"), &list))
		numbers[name] = list
	}
	eachState(t, data, func(name string, ours gamedata.State, _, offset int) {
		if theirs := table.Shapes[numbers[name][min(offset, len(numbers[name])-1)]]; !failed[name] && !sameSpace(data.Shape(ours), theirs) {
			failed[name] = true
			t.Errorf("%s is %v, not %v", data.Describe(ours), data.Shape(ours), theirs)
		}
	})
}

// The game calls a state solid if the box round its shape is a block high, or 0.729 long on average.
// A dump from a running server has that flag for every state.
func TestShapesGiveTheSolidityThatARealServerComputed(t *testing.T) {
	solid, exempt := map[int]bool{}, map[string]bool{}
	for lines := bufio.NewScanner(open262(t, "jvm_block_physics.txt.gz")); lines.Scan(); {
		switch words := strings.Fields(lines.Text()); {
		case len(words) == 5 && words[0] == "F": // Some blocks set the flag themselves, or have no fixed shape.
			exempt[gamedata.Bare(words[1])] = strings.Contains(strings.Join(words[2:], ""), "1")
		case len(words) == 4 && words[0] == "P" && words[1] == "L":
			first, err := strconv.Atoi(words[2])
			testkit.Check(t, err)
			for i, bit := range words[3] {
				solid[first+i] = bit == '1'
			}
		}
	}
	data, judged := newest(t), 0
	eachState(t, data, func(name string, ours gamedata.State, id, _ int) {
		if exempt[name] {
			return
		}
		var size cube.Vec
		if shape := data.Shape(ours); len(shape) > 0 {
			bounds := shape[0]
			for _, box := range shape {
				bounds = bounds.Union(box)
			}
			size = bounds.Max.Sub(bounds.Min)
		}
		if judged++; solid[id] != ((size.X+size.Y+size.Z)/3 >= 0.7291666666666666 || size.Y >= 1) {
			exempt[name] = true
			t.Errorf("%s spans %v, and the server has solid=%v", data.Describe(ours), size, solid[id])
		}
	})
	if t.Logf("%d judged", judged); judged < 10_000 {
		t.Error("too few")
	}
}
