package reports_test

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/test/reportstest"
	"github.com/mcsteward/mcsteward/test/testkit"
)

// dumpRows splits a table that was dumped from a running 26.2 server.
func dumpRows(t *testing.T, name string) (rows [][]string) {
	for line := range strings.Lines(string(reportstest.Raw(t, 776, name))) {
		if !strings.HasPrefix(line, "#") && strings.TrimSpace(line) != "" {
			rows = append(rows, strings.Fields(strings.ReplaceAll(line, "minecraft:", "")))
		}
	}
	return rows
}

func floatBits(t *testing.T, hex string) float32 {
	bits, err := strconv.ParseUint(hex, 16, 32)
	testkit.Check(t, err)
	return math.Float32frombits(uint32(bits))
}

func TestCarriedValuesAgreeWithARunning26_2Server(t *testing.T) {
	data := reportstest.Import(t, 776)
	for s, row := range dumpRows(t, "jvm_hardness.txt.gz") {
		block := data.Block(gamedata.State(s))
		if block.Name != row[1] || block.First == gamedata.State(s) && (block.Hardness != floatBits(t, row[2]) || block.Hardness >= 0 && block.NeedsTool != (row[3] == "1")) {
			t.Errorf("state %d is %s, hardness %v, needs a tool: %t; want %v (%v)", s, block.Name, block.Hardness, block.NeedsTool, row, floatBits(t, row[2]))
		}
	}
	for _, row := range dumpRows(t, "jvm_block_physics.txt.gz") {
		if row[0] != "K" {
			continue
		}
		block := data.Blocks.Named(row[1])
		if block.Friction != floatBits(t, row[2]) || block.SpeedFactor != floatBits(t, row[3]) || block.JumpFactor != floatBits(t, row[4]) ||
			data.Flags(block.Default).Has(gamedata.Climbable) != (row[6] == "1") {
			t.Errorf("%s has footing %v, %v, %v; want %v", block.Name, block.Friction, block.SpeedFactor, block.JumpFactor, row)
		}
	}
	for id, row := range dumpRows(t, "jvm_entity_dimensions.txt.gz") {
		entity := data.Entities.ByID(id)
		guessed := entity.Name == "sulfur_cube" || entity.Name == "bee" // one is new and the other shrank; reports tell neither
		if entity.Name != row[1] || !guessed && math.Hypot(entity.Width-float64(floatBits(t, row[2])), entity.Height-float64(floatBits(t, row[3]))) > 1e-4 {
			t.Errorf("entity %d is %+v; want %v by %v", id, entity, floatBits(t, row[2]), floatBits(t, row[3]))
		}
	}
}

func TestCarriedShapesAgreeWith26_2(t *testing.T) {
	var file struct {
		Blocks map[string]json.RawMessage
		Shapes map[string][][6]float64
	}
	testkit.Check(t, json.Unmarshal(reportstest.Raw(t, 776, "rosegold_blockCollisionShapes.json.gz"), &file))
	data := reportstest.Import(t, 776)
	for _, block := range data.Blocks.All() {
		numbers := strings.FieldsFunc(string(file.Blocks[block.Name]), func(r rune) bool { return r < '0' || r > '9' })
		for s := block.First; s <= block.Last; s++ {
			want := file.Shapes[numbers[min(int(s-block.First), len(numbers)-1)]]
			if !slices.EqualFunc(data.Shape(s), want, func(box cube.Box, c [6]float64) bool {
				return box.Min.Distance(cube.Vec{X: c[0], Y: c[1], Z: c[2]})+box.Max.Distance(cube.Vec{X: c[3], Y: c[4], Z: c[5]}) < 1e-4
			}) {
				t.Errorf("%s has the shape %v, want %v", data.Describe(s), data.Shape(s), want)
				break
			}
		}
	}
}

func TestNewBlocksOf26_3TakeAfterTheirRelatives(t *testing.T) {
	var file struct {
		Blocks map[string]struct {
			Hardness     float32
			RequiresTool bool
			ShapeLike    string
		}
	}
	testkit.Check(t, json.Unmarshal(reportstest.Raw(t, 777, "new_since_26.2.json"), &file))
	data := reportstest.Import(t, 777)
	if len(file.Blocks) != 90 {
		t.Fatalf("read %d new blocks", len(file.Blocks))
	}
	for name, want := range file.Blocks {
		block := data.Blocks.Named(name)
		if name == "shelf_mushroom" { // it has no relative, so it errs on the safe side
			if block.Hardness < want.Hardness || block.NeedsTool || !data.Flags(block.Default).Has(gamedata.Solid) {
				t.Errorf("%s is %+v", name, block)
			}
			continue
		}
		if block.Hardness != want.Hardness || block.NeedsTool != want.RequiresTool || !slices.Equal(block.Shapes, data.Blocks.Named(want.ShapeLike).Shapes) {
			t.Errorf("%s has hardness %v, needs a tool: %t, shape %v; want %+v", name, block.Hardness, block.NeedsTool, data.Shape(block.Default), want)
		}
	}
}
