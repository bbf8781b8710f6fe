package join

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

const (
	// statusReuse is how long one status serves all clients. A server renews its own every five seconds.
	statusReuse = 2 * time.Second

	// By default Bukkit takes one login from an address in 4 s, Velocity one in 3 s, and Gate three and then one in 2.5 s.
	bukkitLoginInterval = 4500 * time.Millisecond
	proxyLoginInterval  = 3200 * time.Millisecond
	// Gate closes connections beyond ten and then five a second, and BungeeCord beyond three
	// in 4 s. Neither says why, so the interval starts at Gate's and doubles at each hang-up.
	firstConnectionInterval = 250 * time.Millisecond
	maxDoublings            = 3
	smallestBurst           = 3
	burstWindow             = 5 * time.Second
	// maxRefusals is how often one join may be turned away for its pace.
	maxRefusals = 6
)

// Servers remembers what joins have learnt of each address: its release, its status and how
// fast it takes connections. The zero value is ready, and it is safe for concurrent use.
type Servers struct {
	mu        sync.Mutex
	byAddress map[string]*server
}

// server returns what is known of the options' address.
func (o Options) server() *server {
	o.Servers.mu.Lock()
	defer o.Servers.mu.Unlock()
	if o.Servers.byAddress == nil {
		o.Servers.byAddress = map[string]*server{}
	}
	if o.Servers.byAddress[o.Address] == nil {
		o.Servers.byAddress[o.Address] = new(server)
	}
	return o.Servers.byAddress[o.Address]
}

// server is what is known of one address.
type server struct {
	// Both are without limit until the server objects.
	connections, logins pace

	mu sync.Mutex
	// release is the one that the server last took or asked for.
	release *gamedata.Release
	// codec is the one that was last used. Bots share it.
	codec *proto.Codec
	// firstJoin is closed when the join that is finding out the release has ended.
	firstJoin chan struct{}

	status       Status
	statusAt     time.Time
	statusShown  bool
	statusHidden bool

	// opened holds the times of the latest connections, oldest first, and answeredAt that of the latest reply.
	opened     [smallestBurst + 1]time.Time
	answeredAt time.Time
}

func (s *server) codecFor(release *gamedata.Release) *proto.Codec {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.codec == nil || s.codec.Release() != release {
		s.codec = proto.NewCodec(release)
	}
	return s.codec
}

// awaitFirstJoin lets one client find out the release while the others wait. Call done when the join has ended.
func (s *server) awaitFirstJoin(ctx context.Context) (done func(), err error) {
	s.mu.Lock()
	underWay := s.firstJoin
	if underWay == nil && s.release == nil {
		mine := make(chan struct{})
		s.firstJoin = mine
		s.mu.Unlock()
		return func() {
			s.locked(func() { s.firstJoin = nil })
			close(mine)
		}, nil
	}
	s.mu.Unlock()
	if underWay != nil {
		select {
		case <-underWay:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
	return func() {}, nil
}

func (s *server) locked(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

func (s *server) knownRelease() (release *gamedata.Release) {
	s.locked(func() { release = s.release })
	return release
}

func (s *server) noteRelease(release *gamedata.Release) { s.locked(func() { s.release = release }) }

// recentStatus lets a status serve for longer where connections are scarce.
func (s *server) recentStatus() (status Status, ok bool) {
	reuse := statusReuse
	if s.connections.slowed() {
		reuse = paceLifetime
	}
	s.locked(func() { status, ok = s.status, time.Since(s.statusAt) < reuse })
	return status, ok
}

func (s *server) noteStatus(status Status) {
	s.locked(func() { s.status, s.statusAt, s.statusShown, s.statusHidden = status, time.Now(), true, false })
}

func (s *server) forgetStatus() { s.locked(func() { s.statusAt = time.Time{} }) }

func (s *server) noteHiddenStatus() {
	s.locked(func() { s.statusShown, s.statusHidden = false, true })
}

// statusSoFar reports whether the server is known to answer status pings, or known not to.
func (s *server) statusSoFar() (shown, hidden bool) {
	s.locked(func() { shown, hidden = s.statusShown, s.statusHidden })
	return shown, hidden
}

func (s *server) noteAnswer() { s.locked(func() { s.answeredAt = time.Now() }) }

// admitConnection returns when another connection may be opened.
func (s *server) admitConnection(ctx context.Context) error {
	err := s.connections.wait(ctx)
	if err == nil {
		s.locked(func() { s.opened = [len(s.opened)]time.Time(append(s.opened[1:], time.Now())) })
	}
	return err
}

// slowDown reports whether err is an objection to the pace, after so many others in the
// same join, and a slower try is worthwhile. If so it slows every client of this server.
func (s *server) slowDown(err error, refusals int) bool {
	kick, _ := errors.AsType[*KickError](err)
	hangUp, _ := errors.AsType[*hangUpError](err)
	switch {
	case refusals == maxRefusals:
		s.dropPace() // It did not help.
		return false
	case CauseOf(err) == Throttled && strings.Contains(strings.ToLower(kick.Reason.String()), "throttled"):
		s.logins.slowTo(bukkitLoginInterval)
	case CauseOf(err) == Throttled:
		s.logins.slowTo(proxyLoginInterval)
	case hangUp != nil && (hangUp.phase == statusPhase || hangUp.phase == loginPhase) && (s.connections.slowed() || s.inBurst()):
		s.connections.slowTo(firstConnectionInterval << min(refusals, maxDoublings))
	default:
		return false
	}
	return true
}

// inBurst reports whether enough connections were opened just now to meet a limit, to a server that was answering.
func (s *server) inBurst() (burst bool) {
	s.locked(func() { burst = time.Since(s.opened[0]) < burstWindow && time.Since(s.answeredAt) < burstWindow })
	return burst
}

// dropPace lifts the limits, because the hang-ups had another cause, such as a server that is going down.
func (s *server) dropPace() {
	s.connections.reset()
	s.logins.reset()
	s.locked(func() { s.answeredAt = time.Time{} })
}
