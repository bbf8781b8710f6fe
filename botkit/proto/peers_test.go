//go:build peers

package proto

import (
	"bytes"
	"strings"
	"testing"

	pk "github.com/Tnze/go-mc/net/packet"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/test/testkit"
)

func TestMinecraftProtocolAgreesOnEveryPacket(t *testing.T) {
	type question struct {
		Protocol   int
		Phase      gamedata.Phase
		FromServer bool
		Packet     []byte
		sample     sample
	}
	var questions []question
	for _, protocol := range gamedata.Protocols() {
		c := codecFor(t, protocol)
		lit := sample{packet: &LevelChunk{LitSections: 24}, peerSees: `"skyLightMask":[[0,33554430]]`}
		details := sample{packet: &ContainerSetContent{Slots: detailedStacks()}, peerSees: `crates "potionId":25 draft "author":"Ann"`, peerSince: v1_21_2}
		for _, s := range append(allSamples(), lit, details) {
			if s.peerLacks || protocol < s.peerSince {
				continue
			}
			for _, ch := range c.channelsOf(s.packet) {
				for _, raw := range c.mustEncode(t, ch, s.packet) {
					packet := append(pk.Marshal(0, pk.VarInt(raw.ID)).Data, raw.Data...)
					questions = append(questions, question{protocol, ch.phase, ch.direction == gamedata.Clientbound, packet, s})
				}
			}
		}
	}
	var answers []struct {
		Error, Seen string
		Left        int
		Rewritten   []byte
	}
	testkit.AskPeer(t, "parse-packets.js", questions, &answers)
	for i, q := range questions {
		answer := answers[i]
		if answer.Error != "" || answer.Left != 0 || !bytes.Equal(answer.Rewritten, q.Packet) {
			t.Errorf("%d %T: %s; %d bytes left; wrote %.80x for %.80x", q.Protocol, q.sample.packet, answer.Error, answer.Left, answer.Rewritten, q.Packet)
			continue
		}
		for fragment := range strings.FieldsSeq(q.sample.peerSees) {
			if !strings.Contains(answer.Seen, fragment) {
				t.Errorf("%d %T: no %s in %.400s", q.Protocol, q.sample.packet, fragment, answer.Seen)
			}
		}
	}
}

func TestComponentsThatMinecraftDataDescribes(t *testing.T) {
	var values map[int]map[string][][]byte
	testkit.AskPeer(t, "random-components.js", gamedata.Protocols(), &values)
	for _, protocol := range gamedata.Protocols() {
		c := codecFor(t, protocol)
		if len(values[protocol]) < len(c.components)*3/4 {
			t.Errorf("%d: only %d of %d components are covered", protocol, len(values[protocol]), len(c.components))
		}
		for component, samples := range values[protocol] {
			for _, value := range samples {
				c.checkSkips(t, component, value)
			}
		}
	}
}
