package game

import (
	"errors"
	"time"

	"github.com/mcsteward/mcsteward/botkit/cube"
	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/sandbox/menu"
	"github.com/mcsteward/mcsteward/sandbox/store"
)

// ownTag holds, in level.dat and in player files, what the game keeps elsewhere or not at all.
const ownTag = "Sandbox"

// Save writes level.dat and the players, and the blocks too if asked. Mobs and dropped items are not saved.
func (g *Game) Save(blocks bool) error {
	err := g.Store.Write(store.LevelFile, nbt.Compound(nbt.F("Data", g.levelTag())))
	for _, p := range g.Players {
		err = errors.Join(err, p.save())
	}
	if blocks {
		for _, l := range g.Levels {
			err = errors.Join(err, l.save())
		}
	}
	return err
}

func (g *Game) levelTag() nbt.Tag {
	const anvilVersion = 19133
	return nbt.Compound(
		nbt.F("LevelName", nbt.String(g.Settings.LevelName)), nbt.F("ServerBrands", nbt.List(nbt.String(store.Brand))),
		nbt.F("version", nbt.Int(anvilVersion)), nbt.F("DataVersion", intTag(g.Data.DataVersion)),
		nbt.F("Version", nbt.Compound(nbt.F("Id", intTag(g.Data.DataVersion)), nbt.F("Name", nbt.String(g.Version)))),
		nbt.F("GameType", intTag(g.Settings.GameMode)), nbt.F("LastPlayed", nbt.Long(time.Now().UnixMilli())),
		nbt.F("Time", nbt.Long(g.Age)),
		nbt.F(ownTag, nbt.Compound(
			nbt.F("seed", nbt.Long(g.Settings.Seed)), nbt.F("flat", nbt.Bool(g.Settings.Flat)), nbt.F("spawn", posTag(g.Spawn)),
			nbt.F("rugged", nbt.Bool(!g.gentleLand)), nbt.F("regions", nbt.Bool(g.Regions)),
			nbt.F(terrainKey, g.terrainTag()), nbt.F("time", nbt.Long(g.sky.time)), nbt.F("weather", intTag(int(g.sky.weather))),
			nbt.F("advance_time", nbt.Bool(g.Rules.AdvanceTime)), nbt.F("spawn_mobs", nbt.Bool(g.Rules.SpawnMobs)),
			nbt.F("keep_inventory", nbt.Bool(g.Rules.KeepInventory)), nbt.F("regeneration", nbt.Bool(g.Rules.NaturalRegeneration)),
		)),
	)
}

func (g *Game) restore(level nbt.Tag) {
	own := level.Get(ownTag)
	g.Age, g.Spawn = level.Get("Time").Int(), posFrom(own.Get("spawn"))
	g.Settings.Seed, g.Settings.Flat = own.Get("seed").Int(), own.Get("flat").Bool()
	g.gentleLand, g.Regions = !own.Get("rugged").Bool(), g.Regions || own.Get("regions").Bool()
	g.sky = sky{time: own.Get("time").Int(), weather: Weather(own.Get("weather").Int())}
	g.Rules = Rules{own.Get("advance_time").Bool(), own.Get("spawn_mobs").Bool(), own.Get("keep_inventory").Bool(), own.Get("regeneration").Bool()}
}

func (l *Level) save() error {
	if l.land.InRegions() {
		for pos := range l.containers {
			l.land.MarkUnsaved(pos.Column())
		}
		if err := l.saveRegions(); err != nil {
			return err
		}
		// Changes from before the world had regions are in them now.
		return l.game.Store.Write(l.game.Store.ChangesFile(l.Name), nbt.Compound())
	}
	var containers []nbt.Tag
	for pos := range l.containers {
		containers = append(containers, l.ContainerTag(pos))
	}
	return l.game.Store.Write(l.game.Store.ChangesFile(l.Name),
		nbt.Compound(nbt.F("blocks", l.land.Save()), nbt.F("containers", nbt.List(containers...))))
}

func (l *Level) restore() error {
	saved, err := l.game.Store.Read(l.game.Store.ChangesFile(l.Name))
	if err != nil {
		return err
	}
	if err := l.land.Restore(saved.Get("blocks")); err != nil {
		return err
	}
	for tag := range saved.Get("containers").Items() {
		number := func(key string) int { return int(tag.Get(key).Int()) }
		if c := l.Container(cube.Pos{X: number("x"), Y: number("y"), Z: number("z")}); c != nil {
			l.game.restoreContainer(c, tag)
		}
	}
	return nil
}

func (p *Player) save() error {
	files := p.game.Store
	statistics := nbt.Compound(nbt.F("play_time", nbt.Long(p.playTicks)), nbt.F("deaths", nbt.Long(p.deaths)))
	return errors.Join(
		files.Write(files.PlayerFile(p.UUID), nbt.Compound(append(p.fields(), nbt.F(ownTag, statistics))...)),
		files.WriteStats(p.UUID, p.game.Data.DataVersion, p.playTicks, p.deaths))
}

func (p *Player) restore() error {
	g := p.game
	tag, err := g.Store.Read(g.Store.PlayerFile(p.UUID))
	if !tag.Exists() {
		return err
	}
	pos, rotation := tag.Get("Pos"), tag.Get("Rotation")
	p.Pos = cube.Vec{X: pos.Index(0).Float(), Y: pos.Index(1).Float(), Z: pos.Index(2).Float()}
	p.Rotation = cube.Rotation{Yaw: float32(rotation.Index(0).Float()), Pitch: float32(rotation.Index(1).Float())}
	if p.Level = g.Level(bare(tag.Get("Dimension").Text())); p.Level == nil || !(p.Pos.Len() < 2*cube.WorldEdge) {
		return errors.New("the saved position is not in this world")
	}
	if p.Level.PastEdge(p.Pos.Pos()) { // The terrain has lost the chunk since.
		p.Level, p.Pos = g.Overworld(), g.Overworld().standingPlace(g.Spawn)
	}
	p.Mode, p.Flying = proto.GameMode(tag.Get("playerGameType").Int()&3), tag.Get("abilities", "flying").Bool()
	p.Health, p.air, p.burning = float32(tag.Get("Health").Float()), int(tag.Get("Air").Int()), max(int(tag.Get("Fire").Int()), 0)
	p.Food, p.Saturation = int(tag.Get("foodLevel").Int()), float32(tag.Get("foodSaturationLevel").Float())
	p.playTicks, p.deaths = tag.Get(ownTag, "play_time").Int(), tag.Get(ownTag, "deaths").Int()
	for effect := range tag.Get("active_effects").Items() {
		p.Effects = append(p.Effects, Effect{bare(effect.Get("id").Text()), int(uint8(effect.Get("amplifier").Int())), int(effect.Get("duration").Int())})
	}
	p.restoreItems(tag)
	p.restorePlaces(tag)
	return nil
}

func (p *Player) restoreItems(tag nbt.Tag) {
	g := p.game
	p.Inventory.Held = min(max(int(tag.Get("SelectedItemSlot").Int()), 0), menu.HotbarSlots-1)
	g.FillSlots(p.Inventory.Slots[:menu.StorageSlots], tag.Get("Inventory"))
	p.levels = int(tag.Get("XpLevel").Int())
	g.FillSlots(p.windows.enderChest.Slots, tag.Get("EnderItems"))
	for _, w := range worn {
		saved := tag.Get("equipment", w.key)
		for item := range tag.Get("Inventory").Items() {
			if item.Get("Slot").Int() == int64(w.slot) {
				saved = item
			}
		}
		*p.Inventory.Equipped(w.place) = g.StackFromTag(saved)
	}
}

func (p *Player) restorePlaces(tag nbt.Tag) {
	place := func(dimension, pos nbt.Tag) proto.GlobalPos {
		return proto.GlobalPos{Dimension: bare(dimension.Text()), Pos: posFrom(pos)}
	}
	if death := tag.Get("LastDeathLocation"); death.Exists() {
		p.lastDeath = new(place(death.Get("dimension"), death.Get("pos")))
	}
	if home := tag.Get("respawn"); home.Exists() {
		p.Home = &Home{place(home.Get("dimension"), home.Get("pos")), home.Get("forced").Bool()}
	} else if pos := nbt.List(tag.Get("SpawnX"), tag.Get("SpawnY"), tag.Get("SpawnZ")); pos.Len() == 3 {
		p.Home = &Home{place(tag.Get("SpawnDimension"), pos), tag.Get("SpawnForced").Bool()}
	}
}
