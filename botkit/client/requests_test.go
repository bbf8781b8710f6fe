package client_test

import (
	"strings"
	"testing"

	"github.com/mcsteward/mcsteward/botkit/action"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

func TestSilenceOfTheGamesOwnServerConfirmsNoDig(t *testing.T) {
	onStage(t, newest, func(t *testing.T, s *stage) {
		s.spawn()
		s.wait(100) // The stage answers no request for statistics.
		ground := floor.Pos().Offset(1, -1, 0)
		result := s.begin(func(a *action.Actor) error {
			_, err := action.Dig(a, ground, action.DigOptions{InPlace: true})
			return err
		})
		if err := <-result; err == nil || !strings.Contains(err.Error(), "not answered") || s.Snapshot().World.Block(ground) == gamedata.Air {
			t.Errorf("the dig ended with %v", err)
		}
	})
}

func TestClosingTheInventoryClosesADialog(t *testing.T) {
	onStage(t, newest, func(t *testing.T, s *stage) {
		s.spawn()
		s.send(&proto.ShowDialog{Definition: nbt.Compound(nbt.F("title", nbt.String("Shop")))})
		if s.wait(1); !s.Snapshot().Screens.Dialog.Exists() {
			t.Fatal("no dialog opened")
		}
		s.send(&proto.ContainerClose{})
		if s.wait(1); s.Snapshot().Screens.Dialog.Exists() {
			t.Error("the dialog is still open")
		}
	})
}
