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

// Whereabouts is where a player is, or was last saved.
type Whereabouts struct {
	Name, Dimension string
	Pos             cube.Pos
	Online, Bot     bool
}

// Whereabouts returns those online, and then up to so many others, the last saved first.
func (s *Save) Whereabouts(ctx context.Context, online []Whereabouts, others int) (all []Whereabouts) {
	for who := range (&scan{save: s}).whereabouts(ctx, online) {
		if all = append(all, who); len(all) >= len(online)+others {
			break
		}
	}
	return all
}

func (s *scan) whereabouts(ctx context.Context, online []Whereabouts) iter.Seq[Whereabouts] {
	return func(yield func(Whereabouts) bool) {
		isOnline := map[string]bool{}
		for _, who := range online {
			if isOnline[who.Name] = true; !yield(who) {
				return
			}
		}
		for p := range s.players(ctx) {
			if !isOnline[p.name] && !yield(Whereabouts{Name: p.name, Dimension: p.dimension, Pos: p.pos}) {
				return
			}
		}
	}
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
			if p, err := s.save.readPlayer(file); err != nil {
				s.fail(path.Join(s.save.mainWorld, file.Path), err)
			} else if ctx.Err() != nil || !yield(p) {
				return
			}
		}
	}
}

func (s *Save) readPlayer(file players.Save) (savedPlayer, error) {
	tag, err := file.Read()
	if err != nil {
		return savedPlayer{}, err
	}
	encoded, err := nbt.AppendNamed(nil, tag)
	if err != nil {
		return savedPlayer{}, err
	}
	var scanner nbt.Scanner
	at := tag.Get("Pos")
	return savedPlayer{
		name: file.Label(), dimension: s.dimensionOf(tag), saved: file.Saved, data: scanner.Value(scanner.Reset(encoded)),
		pos: cube.Vec{X: at.Index(0).Float(), Y: at.Index(1).Float(), Z: at.Index(2).Float()}.Pos(),
	}, nil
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
