// Package join takes a client from nothing to the play phase: it finds out the
// server's release, logs in and goes through configuration. It holds no
// account and contacts nothing but the game server.
package join

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"
	"time"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

// The defaults of Options.
const (
	DefaultTimeout      = 30 * time.Second
	DefaultViewDistance = 10
)

// Options say where and how to join.
type Options struct {
	// Address is host:port.
	Address string
	Name    string
	// Version is the release to speak, such as "1.21.11". Empty means the one that the server asks for.
	Version string
	// Servers is shared by the clients of one process, so that they find a server's release once
	// and keep to its limits together. Nil means that each join starts afresh.
	Servers *Servers
	// Dial opens a connection to an address. Nil means TCP.
	Dial func(ctx context.Context, address string) (net.Conn, error)
	// Data returns the game data for a server's protocol. Nil means the
	// embedded tables. Its time does not count towards Timeout.
	Data func(ctx context.Context, protocol int) (*gamedata.Release, error)
	// Timeout bounds each phase of a join. Zero means DefaultTimeout.
	Timeout time.Duration
	// ViewDistance is in chunks. Zero means DefaultViewDistance.
	ViewDistance int
	// SpareNamesake refuses to join while the server's status shows a player of
	// the same name, whom the login would throw out.
	SpareNamesake bool

	// Vouch is told of a login to an online-mode server before the server asks
	// its session server about it. withdraw is called when the login is over;
	// an error ends it. Without Vouch, only a world opened to LAN admits the client.
	Vouch func(profile proto.Profile, serverHash string) (withdraw func(), err error)
	// Forwarding stands in for the proxy that a backend server expects.
	Forwarding Forwarding
	// TransferHosts are those, as host or host:port, to which the server may
	// send the client. They are shown neither Vouch nor Forwarding.
	TransferHosts []string
	// TryUnknownRelease allows a protocol later than proto.NewestProtocol. Each
	// join is then preceded by a self-check, which fails with what did not work.
	TryUnknownRelease bool
}

// Dial joins the server. The session's next packet is the server's first in
// play. A server's refusal is a *KickError; other errors name the phase.
func Dial(ctx context.Context, options Options) (*Session, error) {
	options.Servers = cmp.Or(options.Servers, new(Servers))
	return attempt{Options: options, intent: proto.IntentLogin, cookies: map[string][]byte{}}.follow(ctx)
}

// attempt is a join, and what it carries over from one server to the next.
type attempt struct {
	Options
	intent    proto.Intent
	cookies   map[string][]byte
	transfers int
}

func (a attempt) follow(ctx context.Context) (*Session, error) {
	session, err := a.join(ctx)
	if transfer, ok := errors.AsType[*TransferError](err); ok {
		return transfer.Follow(ctx)
	}
	return session, err
}

// join finds the server's release and enters. It tries again, more slowly, when the server objects to the pace.
func (a attempt) join(ctx context.Context) (*Session, error) {
	server := a.server()
	done, err := server.awaitFirstJoin(ctx)
	if err != nil {
		return nil, err
	}
	defer done()
	for refusals := 0; ; refusals++ {
		session, err := a.negotiate(ctx)
		if err == nil || !server.slowDown(err, refusals) {
			if isHangUp(err) { // Some servers close on a release that they do not speak, so the next join asks again.
				server.noteRelease(nil)
			}
			return session, err
		}
	}
}

// enterWith joins with one release's data.
func (a attempt) enterWith(ctx context.Context, release *gamedata.Release) (*Session, error) {
	codec := a.server().codecFor(release)
	if release.Protocol > proto.NewestProtocol {
		if err := a.selfCheck(ctx, codec); err != nil {
			return nil, err
		}
		return a.enterAfterCheck(ctx, codec)
	}
	return a.enter(ctx, codec)
}

// enterAfterCheck waits out a limit on logins that the self-check has used up, without repeating the check.
func (a attempt) enterAfterCheck(ctx context.Context, codec *proto.Codec) (*Session, error) {
	session, err := a.enter(ctx, codec)
	if CauseOf(err) == Throttled && a.server().slowDown(err, 0) {
		return a.enter(ctx, codec)
	}
	return session, err
}

func (a attempt) enter(ctx context.Context, codec *proto.Codec) (*Session, error) {
	if err := a.server().logins.wait(ctx); err != nil {
		return nil, err
	}
	conn, err := a.connect(ctx, codec)
	if err != nil {
		return nil, err
	}
	s := &Session{Conn: conn, Registries: new(Registries), attempt: a}
	err = a.within(ctx, conn, loginPhase, s.logIn)
	if err == nil {
		err = s.configure(ctx, false)
	}
	if err != nil {
		return nil, err
	}
	s.attempt.transfers = 0
	return s, nil
}

func (o Options) timeout() time.Duration { return cmp.Or(o.Timeout, DefaultTimeout) }

// Open dials address as the options say, for a Dial that adds to another.
func (o Options) Open(ctx context.Context, address string) (net.Conn, error) {
	if o.Dial != nil {
		return o.Dial(ctx, address)
	}
	return new(net.Dialer).DialContext(ctx, "tcp", address)
}

func (o Options) connect(ctx context.Context, codec *proto.Codec) (*proto.Conn, error) {
	if err := o.server().admitConnection(ctx); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, o.timeout())
	defer cancel()
	socket, err := o.Open(ctx, o.Address)
	if err != nil {
		o.server().dropPace()
		return nil, fmt.Errorf("cannot reach the server at %s: %w", o.Address, err)
	}
	return proto.Client(socket, codec), nil
}

// within runs one phase under the timeout, and closes conn if it fails.
func (o Options) within(ctx context.Context, conn *proto.Conn, phase string, work func() error) error {
	limited, cancel := context.WithTimeout(ctx, o.timeout())
	defer cancel()
	stop := context.AfterFunc(limited, func() { conn.Close() })
	err := work()
	interrupted := !stop()
	_, kicked := errors.AsType[*KickError](err)
	if err == nil || kicked {
		o.server().noteAnswer()
	}
	if err == nil && !interrupted {
		return nil
	}
	conn.Close()
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case interrupted:
		return fmt.Errorf("the server stalled in %s for %v: %w", phase, o.timeout(), context.DeadlineExceeded)
	case kicked:
		return err
	case isHangUp(err):
		return &hangUpError{phase, err}
	}
	return fmt.Errorf("during %s: %w", phase, err)
}

func (o Options) intention(protocol int, intent proto.Intent) *proto.Intention {
	// A Dial function may take an address of any form.
	host, portText, _ := net.SplitHostPort(o.Address)
	port, _ := strconv.ParseUint(portText, 10, 16)
	return &proto.Intention{Protocol: protocol, Host: cmp.Or(host, "localhost"), Port: uint16(port), Intent: intent}
}
