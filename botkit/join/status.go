package join

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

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
	options.Servers = cmp.Or(options.Servers, new(Servers))
	return options.ping(ctx, anyProtocol)
}

func (o Options) ping(ctx context.Context, protocol int) (Status, error) {
	reply, err := o.ask(ctx, statusPhase, o.intention(protocol, proto.IntentStatus), &proto.StatusRequest{})
	if err != nil {
		return Status{}, err
	}
	if response, ok := reply.(*proto.StatusResponse); ok {
		if status, ok := parseStatus(response.JSON); ok {
			return status, nil
		}
	}
	return Status{}, fmt.Errorf("%s did not answer the status ping as a Minecraft Java server does", o.Address)
}

func parseStatus(text string) (Status, bool) {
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
	if json.Unmarshal([]byte(text), &document) != nil {
		return Status{}, false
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
	return status, true
}

// recentStatus returns the status that any client was given just now, or else asks for it.
func (o Options) recentStatus(ctx context.Context) (Status, error) {
	if status, ok := o.server().recentStatus(); ok {
		return status, nil
	}
	status, err := Ping(ctx, o)
	if err == nil {
		o.server().noteStatus(status)
	}
	return status, err
}

// awaitFreeName fails if the server goes on naming a player of the client's name.
// A server that hides its status names nobody.
func (o Options) awaitFreeName(ctx context.Context) error {
	shown, hidden := o.server().statusSoFar()
	if !o.SpareNamesake || hidden {
		return nil
	}
	status, err := o.recentStatus(ctx)
	if isHangUp(err) && !shown {
		return nil
	}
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
