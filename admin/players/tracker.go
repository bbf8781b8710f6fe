package players

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/mcsteward/mcsteward/internal/lazy"
	"github.com/mcsteward/mcsteward/wrapper/logline"
)

// maxOnline bounds what is kept if a server never logs its leaves.
const maxOnline = 10_000

// Session is a player who is online.
type Session struct {
	Identity
	// Joined is zero for someone who was there before we listened.
	Joined time.Time
}

// tracker keeps who is online from the console's lines. It is safe for concurrent use.
type tracker struct {
	mu sync.Mutex
	// online is keyed by the exact name, since an offline-mode server takes "steve" and "Steve" for two players.
	online map[string]*placedSession
	// placed counts the sessions that were ever added.
	placed int
	// changes counts joins and leaves, to tell when an answer of the server is out of date.
	changes int
	// arriving is the last player who was authenticated, and may yet log in.
	arriving Identity
	run      runTraits
	watchers map[*func(Identity, bool)]bool
}

// placedSession is a session with its place in the order of arrival.
type placedSession struct {
	Session
	place int
}

// runTraits are what the present run of the server has shown of itself.
type runTraits struct {
	// headers tells that its console is a Minecraft server's.
	headers bool
	// foreign tells that it is some other program's.
	foreign bool
	// logins tells that it logs each login, so that "joined the game" is not needed.
	logins bool
	// rawStrings tells that it prints the line breaks in NBT strings as they are.
	rawStrings bool
	// prefix is the namespace that a vanilla command needs if a plugin has taken its name.
	prefix string
	// listed tells that it has answered "list", and lacksList that it has none that we can read.
	listed, lacksList bool
	// lacksMatch tells that it cannot test a player's dimension with "execute if data".
	lacksMatch bool
}

var (
	joinedMessage = &lazy.Regexp{Pattern: `^(\S+)(?: \(formerly known as \S+\))? joined the game$`}
	foreignLevel  = &lazy.Regexp{Pattern: `^[^<\[]{0,40}\[INFO\]:? `}
	// escapesStrings matches the releases from 1.21.5 on.
	escapesStrings = &lazy.Regexp{Pattern: `^(?:1\.21\.(?:[5-9]|1\d)\b|[2-9]\d\.)`}
	foreignJoin    = &lazy.Regexp{Pattern: `^(\S+) \(\S+\) connected$`}
)

// read takes whole lines of the console. It runs for every line, so it must be quick.
func (t *tracker) read(lines string, now time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for line := range strings.SplitSeq(strings.TrimSuffix(lines, "\n"), "\n") {
		record := logline.Parse(line)
		if record.HasHeader {
			t.run.headers, t.run.foreign = true, false
			t.readRecord(record, now)
		} else if !t.run.headers && strings.Contains(line, "[INFO]") {
			t.readForeign(line, now)
		}
	}
}

func (t *tracker) readRecord(record logline.Record, now time.Time) {
	switch event := record.Event(); event.Kind {
	case logline.Version:
		t.replace(nil) // When attached, this line may be the only sign of a restart.
		t.run.rawStrings = !escapesStrings.MatchString(event.Text)
	case logline.PlayerUUID:
		id, _ := uuid.Parse(event.Text) // A zero UUID is an unknown one.
		t.arriving = Identity{Name: strings.Clone(event.Name), UUID: id}
	case logline.Login:
		t.run.logins = true
		t.join(event.Name, now)
	case logline.LostConnection:
		t.leave(event.Name)
	case logline.None:
		if t.run.logins || !strings.HasSuffix(record.Message, " the game") {
			return
		}
		if name, ok := strings.CutSuffix(record.Message, " left the game"); ok {
			t.leave(name)
		} else if match := joinedMessage.FindStringSubmatch(record.Message); match != nil {
			t.join(match[1], now)
		}
	}
}

// readForeign reads a server that is not Mojang's, such as flying-squid.
func (t *tracker) readForeign(line string, now time.Time) {
	header := foreignLevel.FindString(line)
	if header == "" {
		return
	}
	t.run.foreign = true
	message := line[len(header):]
	if match := foreignJoin.FindStringSubmatch(message); match != nil {
		t.join(match[1], now)
	} else if name, ok := strings.CutSuffix(message, " disconnected"); ok {
		t.leave(name)
	} else {
		t.readRecord(logline.Record{HasHeader: true, Message: message}, now)
	}
}

func (t *tracker) join(name string, now time.Time) {
	if !logline.IsPlayerName(name) || len(t.online) >= maxOnline {
		return
	}
	if known := t.online[name]; known != nil {
		known.Joined = now // The reply to "list" named the player before the log did.
		return
	}
	session := Session{Identity: Identity{Name: strings.Clone(name)}, Joined: now}
	if t.arriving.Name == name {
		session.UUID = t.arriving.UUID
	}
	t.add(session)
	t.announce(session.Identity, true)
}

func (t *tracker) add(session Session) {
	if t.online == nil {
		t.online = map[string]*placedSession{}
	}
	t.placed++
	t.online[session.Name] = &placedSession{session, t.placed}
}

func (t *tracker) leave(name string) {
	if gone := t.online[name]; gone != nil {
		delete(t.online, name)
		t.announce(gone.Identity, false)
	}
}

// replace sets who is online, and announces each join and leave that this implies.
func (t *tracker) replace(present []Identity) {
	before := t.online
	t.online = nil
	for _, who := range present {
		session := Session{Identity: who}
		if known := before[who.Name]; known != nil {
			session.Joined = known.Joined
			if who.UUID == uuid.Nil {
				session.UUID = known.UUID
			}
			delete(before, who.Name)
		} else {
			t.announce(who, true)
		}
		t.add(session)
	}
	for _, gone := range inOrder(before) {
		t.announce(gone.Identity, false)
	}
}

func (t *tracker) announce(who Identity, joined bool) {
	t.changes++
	for watcher := range t.watchers {
		(*watcher)(who, joined)
	}
}

// correct takes the server's own list, unless someone joined or left since changes was read.
func (t *tracker) correct(present []Identity, changes int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.changes == changes {
		t.replace(present)
		t.run.listed = true
	}
}

// endRun forgets everything about a server that is down.
func (t *tracker) endRun() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.replace(nil)
	t.run = runTraits{}
}

func (t *tracker) snapshot() []Session {
	t.mu.Lock()
	defer t.mu.Unlock()
	return inOrder(t.online)
}

func inOrder(online map[string]*placedSession) (sessions []Session) {
	for _, s := range slices.SortedFunc(maps.Values(online), func(a, b *placedSession) int { return a.place - b.place }) {
		sessions = append(sessions, s.Session)
	}
	return sessions
}

func (t *tracker) traits() (run runTraits, changes int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.run, t.changes
}

func (t *tracker) learn(change func(*runTraits)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change(&t.run)
}

// watch calls changed, which must not block, for each join and leave until stop is called.
func (t *tracker) watch(changed func(Identity, bool)) (stop func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.watchers == nil {
		t.watchers = map[*func(Identity, bool)]bool{}
	}
	t.watchers[&changed] = true
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		delete(t.watchers, &changed)
	}
}

// findName prefers the exact spelling, and then takes any letter case.
func findName(sessions []Session, name string) (Session, bool) {
	i := slices.IndexFunc(sessions, func(s Session) bool { return s.Name == name })
	if i < 0 {
		i = slices.IndexFunc(sessions, func(s Session) bool { return strings.EqualFold(s.Name, name) })
	}
	if i < 0 {
		return Session{}, false
	}
	return sessions[i], true
}
