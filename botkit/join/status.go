package join

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

// anyProtocol makes a server that translates between releases name its own.
const anyProtocol = -1

// statusAge outlasts the five seconds for which a server's status still shows a player who has left.
const statusAge = 6 * time.Second

// Status is a server's entry in a server list. Plugins can alter all of it.
type Status struct {
	// Version is free text, such as "Paper 1.21.4".
	Version            string
	Protocol           int
	Online, MaxPlayers int
	Description        string
	// Sample names some of the players who are online.
	Sample []string
}

// Ping asks a server for its status. It uses Address, Dial and Timeout, and
// loads no game data.
func Ping(ctx context.Context, options Options) (Status, error) {
	return options.ping(ctx, anyProtocol)
}

func (o Options) ping(ctx context.Context, protocol int) (Status, error) {
	reply, err := o.ask(ctx, "the status ping", o.intention(protocol, proto.IntentStatus), &proto.StatusRequest{})
	if err != nil {
		return Status{}, err
	}
	var document struct {
		Version struct {
			Name     string
			Protocol int
		}
		Players struct {
			Online, Max int
			Sample      []struct{ Name string }
		}
		Description json.RawMessage
	}
	response, ok := reply.(*proto.StatusResponse)
	if !ok || json.Unmarshal([]byte(response.JSON), &document) != nil {
		return Status{}, fmt.Errorf("%s did not answer the status ping as a Minecraft Java server does", o.Address)
	}
	description, _ := proto.TextFromJSON(string(document.Description)) // It is optional.
	status := Status{
		Version: document.Version.Name, Protocol: document.Version.Protocol,
		Online: document.Players.Online, MaxPlayers: document.Players.Max,
		Description: description.String(),
	}
	for _, player := range document.Players.Sample {
		status.Sample = append(status.Sample, player.Name)
	}
	return status, nil
}

// awaitFreeName fails if the server goes on naming a player of the client's name.
func (o Options) awaitFreeName(ctx context.Context, status Status) (err error) {
	taken := func(name string) bool { return strings.EqualFold(name, o.Name) }
	for began := time.Now(); err == nil && slices.ContainsFunc(status.Sample, taken); status, err = Ping(ctx, o) {
		if time.Since(began) > statusAge {
			return fmt.Errorf("a player named %s is online, and would be thrown out; choose another name", o.Name)
		}
		select {
		case <-time.After(time.Second):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return err
}

// ask sends packets on a new connection and returns the first reply.
func (o Options) ask(ctx context.Context, phase string, packets ...proto.Packet) (reply proto.Packet, err error) {
	conn, err := o.connect(ctx, proto.StatusCodec())
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	err = o.within(ctx, conn, phase, func() error {
		if err := conn.Send(packets...); err != nil {
			return err
		}
		reply, err = conn.Read()
		return err
	})
	return reply, err
}

// release finds out what the server speaks, and returns the data for it.
func (o Options) release(ctx context.Context) (*gamedata.Release, error) {
	status, err := Ping(ctx, o)
	if isHangUp(err) {
		if protocol, ok := o.protocolFromRefusal(ctx); ok {
			return o.data(ctx, Status{Version: gamedata.VersionOf(protocol), Protocol: protocol})
		}
	}
	if err == nil && o.SpareNamesake {
		err = o.awaitFreeName(ctx, status)
	}
	if err != nil {
		return nil, err
	}
	release, err := o.data(ctx, status)
	if err != nil {
		// A proxy or translating plugin echoes any protocol that it accepts.
		if again, _ := o.ping(ctx, gamedata.NewestEmbedded); again.Protocol == gamedata.NewestEmbedded {
			return o.data(ctx, again)
		}
	}
	return release, err
}

// protocolFromRefusal serves where enable-status is off: a server that turns
// an outdated client away says which version it wants.
func (o Options) protocolFromRefusal(ctx context.Context) (int, bool) {
	reply, _ := o.ask(ctx, "login", o.intention(anyProtocol, proto.IntentLogin))
	refusal, ok := reply.(*proto.Disconnect)
	if !ok {
		return 0, false
	}
	return gamedata.ProtocolOf(regexp.MustCompile(`\d+(\.\d+)+`).FindString(refusal.Reason.String()))
}

// ErrUnknownRelease is a server newer than any whose packets are known.
var ErrUnknownRelease = errors.New("newer than any release that the bots know")

func (o Options) data(ctx context.Context, status Status) (release *gamedata.Release, err error) {
	switch {
	case status.Protocol > proto.NewestProtocol && !o.TryUnknownRelease:
		err = fmt.Errorf("protocol %d is %w (%s)", status.Protocol, ErrUnknownRelease, gamedata.VersionOf(proto.NewestProtocol))
	case o.Data != nil:
		release, err = o.Data(ctx, status.Protocol)
	default:
		release, err = gamedata.ByProtocol(status.Protocol)
	}
	if err == nil && release.Protocol != status.Protocol {
		err = fmt.Errorf("it speaks protocol %d, but the game data is for %s (%d)", status.Protocol, release.Version, release.Protocol)
	}
	if err != nil {
		return nil, fmt.Errorf("the server runs %.60q: %w", status.Version, err)
	}
	return release, nil
}
