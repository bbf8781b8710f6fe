package world

import (
	"cmp"
	"context"
	"io/fs"
	"iter"
	"path"
	"time"

	"github.com/mcsteward/mcsteward/admin/players"
	"github.com/mcsteward/mcsteward/botkit/anvil"
	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/nbt"
)

// savedPlayer is a player as their file has them.
type savedPlayer struct {
	name, dimension string
	pos             cube.Pos
	saved           time.Time
	data            nbt.Raw
}

func (s *Save) playerFiles() []players.Save {
	main, err := fs.Sub(s.files, s.mainWorld)
	if err != nil {
		return nil
	}
	return players.SavesIn(main, s.server)
}

// players yields everyone whose file can be read.
func (s *scan) players(ctx context.Context) iter.Seq[savedPlayer] {
	return func(yield func(savedPlayer) bool) {
		for _, file := range s.save.playerFiles() {
			tag, err := file.Read()
			var encoded []byte
			if err == nil {
				encoded, err = nbt.AppendNamed(nil, tag)
			}
			if err != nil {
				s.fail(path.Join(s.save.mainWorld, file.Path), err)
				continue
			}
			var scanner nbt.Scanner
			at := tag.Get("Pos")
			p := savedPlayer{
				name: file.Label(), dimension: s.save.dimensionOf(tag), saved: file.Saved, data: scanner.Value(scanner.Reset(encoded)),
				pos: cube.Vec{X: at.Index(0).Float(), Y: at.Index(1).Float(), Z: at.Index(2).Float()}.Pos(),
			}
			if ctx.Err() != nil || !yield(p) {
				return
			}
		}
	}
}

// dimensionOf returns the label of the dimension in which a player was saved.
func (s *Save) dimensionOf(player nbt.Tag) string {
	saved := player.Get("Dimension")
	// Before 1.16 it was a number.
	return s.LabelOf(cmp.Or(saved.Text(), map[int64]string{-1: anvil.Nether, 1: anvil.End}[saved.Int()], anvil.Overworld))
}

// LabelOf returns the label of a dimension that the game calls id. Bukkit calls a plugin's world by its folder.
func (s *Save) LabelOf(id string) string {
	if d, err := s.Dimension(id); err == nil {
		return d.Label
	}
	return gamedata.Bare(id)
}
