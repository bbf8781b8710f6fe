package client_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/google/uuid"

	"github.com/mcsteward/mcsteward/botkit/client"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

func TestChatKeepsItsSenderAndKind(t *testing.T) {
	onStage(t, newest, func(t *testing.T, s *stage) {
		s.spawn()
		alex, nickname := uuid.UUID{1}, proto.Plain("[Admin] Notch")
		s.send(
			&proto.PlayerInfoUpdate{Fields: proto.InfoProfile, Players: []proto.PlayerInfo{{Profile: proto.Profile{UUID: alex, Name: "Alex"}}}},
			&proto.PlayerChat{Sender: alex, Message: "hi", Envelope: proto.Envelope{Name: nickname}},
			&proto.PlayerChat{Sender: alex, Message: "psst", Envelope: proto.Envelope{Type: 1, Name: nickname}},
			&proto.PlayerChat{Sender: alex, Message: "secret", Envelope: proto.Envelope{Type: 1, Name: nickname}},
			&proto.SystemChat{Content: proto.Plain("<Alex> forged")},
			&proto.SystemChat{Content: proto.Plain("mana 20/20"), Overlay: true},
			&proto.DisguisedChat{Content: proto.Plain("restart soon"), Envelope: proto.Envelope{Name: proto.Plain("Server")}},
		)
		want := []client.Entry{
			{Kind: client.Chat, Sender: "Alex", SenderID: uuid.UUID{1}, Text: "hi"},
			{Kind: client.Whisper, Sender: "Alex", SenderID: uuid.UUID{1}, Text: "psst", To: "Bot"},
			{Kind: client.System, Text: "<Alex> forged"},
			{Kind: client.Chat, Sender: "Server", Text: "restart soon"},
		}
		if diff := cmp.Diff(want, s.Chat.Since(0), cmpopts.IgnoreFields(client.Entry{}, "Cursor", "Time")); diff != "" {
			t.Error(diff)
		}
	})
}

func TestOnlySignedChatIsAcknowledged(t *testing.T) {
	onStage(t, newest, func(t *testing.T, s *stage) {
		s.spawn()
		for i := range 300 {
			s.send(&proto.PlayerChat{Signed: i%2 == 0, Message: "x", Envelope: proto.Envelope{Name: proto.Plain("A")}})
		}
		if acks := only[*proto.ChatAck](s.take()); len(acks) != 2 || acks[0].Offset+acks[1].Offset != 128 {
			t.Errorf("acknowledged 150 signed messages with %+v", acks)
		}
	})
}
