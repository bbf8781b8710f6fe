package players

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/Tnze/go-mc/offline"
	"github.com/google/uuid"

	"github.com/mcsteward/mcsteward/botkit/nbt"
	"github.com/mcsteward/mcsteward/internal/suggest"
)

// ErrUnknownPlayer is the cause when no list and no save has a name.
var ErrUnknownPlayer = errors.New("the server knows no player")

// Standing is what the server's lists say of a player.
type Standing struct {
	// Operator tells that ops.json lists the player. OperatorLevel is then from 0 to 4.
	Operator      bool
	OperatorLevel int
	Whitelisted   bool
	Ban           *Ban
	// Bot tells that the name is one of our bots'.
	Bot bool
}

// Summary is a player in a list.
type Summary struct {
	Session
	Standing
	Online bool
	// Saved is when the player's data was last saved; zero if it never was.
	Saved time.Time
}

// List is everyone whom a server knows.
type List struct {
	Online
	// Everyone has those online first, and then the rest, last seen first.
	Everyone []Summary
	// Problems are the files that could not be read.
	Problems []error
}

// Player is all that is known of one player.
type Player struct {
	Summary
	// State is nil for someone who has never joined, or whose data cannot be read.
	State *State
	// Live tells that State is from the server's memory and not from the save.
	Live bool
	// Stats is nil if none were saved.
	Stats    *Stats
	Problems []error
}

// Mask passes the text that players and operators chose through mask: a ban's reason and items' names.
func (p *Player) Mask(mask func(string) string) {
	if p.Ban != nil {
		p.Ban.Reason, p.Ban.By = mask(p.Ban.Reason), mask(p.Ban.By)
	}
	for i, problem := range p.Problems {
		if masked := mask(problem.Error()); masked != problem.Error() {
			p.Problems[i] = errors.New(masked)
		}
	}
	if p.State == nil {
		return
	}
	for _, items := range [][]Item{p.State.Equipment, p.State.Inventory, p.State.EnderChest} {
		for i := range items {
			items[i].Name = mask(items[i].Name)
		}
	}
}

// records is the server's files, open for one request. Its owner closes it.
type records struct {
	roster
	saves
	savedNames *savedNames
	bots       []string
}

func (d *Directory) openRecords() *records {
	r := &records{roster: loadRoster(d.dir.FS()), savedNames: &d.savedNames}
	recorded, botsErr := d.readBots()
	files, savesErr := openSaves(d.dir)
	r.saves, r.bots = files, botNames(recorded)
	if err := errors.Join(botsErr, savesErr); err != nil {
		r.problems = append(r.problems, err)
	}
	return r
}

func (r *records) standing(who Identity) Standing {
	standing := Standing{Ban: r.banOf(who, time.Now()), Bot: slices.Contains(r.bots, who.Name)}
	_, standing.Whitelisted = r.whitelist.find(who)
	if entry, ok := r.operators.find(who); ok {
		standing.Operator, standing.OperatorLevel = true, entry.level()
	}
	return standing
}

// uuidOf picks among the UUIDs that a name has had. A server that changed its
// online mode knows two, and the one saved last is the one in use.
func (r *records) uuidOf(name string) (best Identity, ok bool) {
	candidates := slices.DeleteFunc(r.identities(), func(who Identity) bool { return !strings.EqualFold(who.Name, name) })
	if slices.ContainsFunc(candidates, func(who Identity) bool { return who.Name == name }) {
		candidates = slices.DeleteFunc(candidates, func(who Identity) bool { return who.Name != name })
	}
	if ok = len(candidates) > 0; ok {
		best, name = candidates[0], candidates[0].Name
	}
	var latest time.Time
	for _, who := range append(candidates, Identity{Name: name, UUID: offline.NameToUUID(name)}) {
		if file, saved := r.find(who.UUID); saved && file.saved.After(latest) {
			best, latest, ok = who, file.saved, true
		}
	}
	return best, ok
}

// identify completes a session whose UUID the log did not give.
func (r *records) identify(session Session) Session {
	if session.UUID == uuid.Nil {
		if known, ok := r.uuidOf(session.Name); ok && known.Name == session.Name {
			session.UUID = known.UUID
		}
	}
	return session
}

// List returns everyone who is online, is on one of the server's lists, or has a save.
func (d *Directory) List(ctx context.Context) List {
	all := List{Online: d.Online(ctx)}
	r := d.openRecords()
	defer r.close()
	places := map[Identity]int{}
	add := func(who Summary) *Summary {
		key := Identity{UUID: who.UUID}
		if who.UUID == uuid.Nil {
			key.Name = who.Name
		}
		if _, seen := places[key]; !seen {
			places[key] = len(all.Everyone)
			all.Everyone = append(all.Everyone, who)
		}
		return &all.Everyone[places[key]]
	}
	for _, session := range all.Players {
		add(Summary{Session: r.identify(session), Online: true})
	}
	const mostNamesRead = 200
	files := r.all()
	for _, file := range files {
		add(Summary{Session: Session{Identity: Identity{UUID: file.id}}}).Saved = file.saved
	}
	for _, known := range r.identities() {
		who := add(Summary{Session: Session{Identity: known}})
		who.Name = cmp.Or(who.Name, known.Name)
	}
	for _, file := range files[:min(len(files), mostNamesRead)] {
		if who := &all.Everyone[places[Identity{UUID: file.id}]]; who.Name == "" {
			who.Name = r.savedNames.of(r.saves, file)
		}
	}
	for i := range all.Everyone {
		all.Everyone[i].Standing = r.standing(all.Everyone[i].Identity)
	}
	all.Problems = r.problems
	return all
}

// Get describes the player with that name, in any letter case, or that UUID.
func (d *Directory) Get(ctx context.Context, nameOrUUID string) (Player, error) {
	online := d.Online(ctx)
	r := d.openRecords()
	defer r.close()
	player, file, err := d.findPlayer(r, online.Players, nameOrUUID)
	if err != nil {
		return Player{}, err
	}
	if player.Online && online.Unconfirmed {
		r.problems = append(r.problems, errors.New("no live values: the server is not answering"))
	} else if player.Online {
		if data, withheld, err := d.askData(ctx, player.Identity); err == nil {
			data = r.fillFromSave(data, withheld, file)
			player.State, player.Live = new(readState(data)), true
		} else {
			r.problems = append(r.problems, fmt.Errorf("no live values: %w", err))
		}
	}
	return r.complete(player, file), ctx.Err()
}

// findPlayer returns who is meant, and their save, which has no name if there is none.
func (d *Directory) findPlayer(r *records, online []Session, nameOrUUID string) (player Player, file savedFile, err error) {
	query := strings.TrimSpace(nameOrUUID)
	if query == "" {
		return player, file, errors.New("give a player's name or UUID")
	}
	var found bool
	if player.Summary, found = r.resolve(online, query); !found {
		unknown := fmt.Errorf("%w %.64q%s", ErrUnknownPlayer, query, suggest.Hint(query, d.names(r.roster)))
		return Player{}, file, errors.Join(append([]error{unknown}, r.problems...)...)
	}
	file, _ = r.find(player.UUID)
	player.Standing, player.Saved = r.standing(player.Identity), file.saved
	return player, file, nil
}

// complete adds what the files know of a player.
func (r *records) complete(player Player, file savedFile) Player {
	if !player.Live && file.name != "" {
		player.State = r.savedState(file, &player)
	}
	stats, err := r.stats(player.UUID)
	if err != nil {
		r.problems = append(r.problems, err)
	}
	player.Stats, player.Problems = stats, r.problems
	return player
}

// fillFromSave adds the withheld fields to live data, and says so.
func (r *records) fillFromSave(live nbt.Tag, withheld []string, file savedFile) nbt.Tag {
	if len(withheld) == 0 {
		return live
	}
	var saved nbt.Tag
	source := "left out"
	if file.name != "" {
		if data, err := r.read(file.name); err == nil {
			saved, source = data, "from the save of "+file.saved.Format(time.DateTime)
		}
	}
	r.problems = append(r.problems, fmt.Errorf("%s: %s, since the console cannot safely print the books or full boxes there", strings.Join(withheld, " and "), source))
	var fields []nbt.Field
	for name, value := range live.Fields() {
		fields = append(fields, nbt.F(name, value))
	}
	for _, name := range withheld {
		fields = append(fields, nbt.F(name, saved.Get(name)))
	}
	return nbt.Compound(fields...)
}

// savedState falls back, as the game does, on the copy from the save before.
func (r *records) savedState(file savedFile, player *Player) *State {
	data, err := r.read(file.name)
	if err == nil {
		return new(readState(data))
	}
	r.problems = append(r.problems, err)
	older := file.name + "_old"
	info, statErr := fs.Stat(r.world, older)
	if data, err = r.read(older); err != nil || statErr != nil {
		return nil
	}
	player.Saved = info.ModTime()
	return new(readState(data))
}

func (r *records) resolve(online []Session, query string) (Summary, bool) {
	id, err := uuid.Parse(query)
	if err != nil {
		if session, ok := findName(online, query); ok {
			return Summary{Session: r.identify(session), Online: true}, true
		}
		who, ok := r.uuidOf(query)
		if !ok {
			who, ok = r.savedNames.search(r.saves, query)
		}
		// A player who has a new name may be online under it.
		if i := slices.IndexFunc(online, func(s Session) bool { return s.UUID == who.UUID }); ok && i >= 0 && who.UUID != uuid.Nil {
			return Summary{Session: online[i], Online: true}, true
		}
		return Summary{Session: Session{Identity: who}}, ok
	}
	for _, session := range online {
		if session = r.identify(session); session.UUID == id {
			return Summary{Session: session, Online: true}, true
		}
	}
	for _, who := range r.identities() {
		if who.UUID == id {
			return Summary{Session: Session{Identity: who}}, true
		}
	}
	file, ok := r.find(id)
	if !ok {
		return Summary{}, false
	}
	return Summary{Session: Session{Identity: Identity{Name: r.savedNames.of(r.saves, file), UUID: id}}}, true
}

// Names returns the names that start with prefix, in any letter case, online players first.
func (d *Directory) Names(prefix string) []string {
	return slices.DeleteFunc(d.names(loadRoster(d.dir.FS())), func(name string) bool {
		return len(name) < len(prefix) || !strings.EqualFold(name[:len(prefix)], prefix)
	})
}

func (d *Directory) names(lists roster) []string {
	var names []string
	seen := map[string]bool{"": true}
	add := func(name string) {
		if !seen[name] {
			seen[name] = true
			names = append(names, name)
		}
	}
	for _, session := range d.tracker.snapshot() {
		add(session.Name)
	}
	for _, who := range lists.identities() {
		add(who.Name)
	}
	return names
}
