package join

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
)

const maxCookies = 256

// Session is a connection in the play phase. One goroutine at a time may use
// its methods and fields; whoever has it closes Conn.
type Session struct {
	Conn *proto.Conn
	// Profile is the one that the server assigned.
	Profile proto.Profile
	// Encrypted is true on an online-mode server or a world opened to LAN.
	Encrypted bool
	// OfferedPacks says that the server has asked which data packs the client knows, as the game's own always does.
	OfferedPacks bool
	// Registries and Tags are replaced, never changed, by Reconfigure. Tags is
	// nil if the server sent none.
	Registries *Registries
	Tags       gamedata.Tags

	attempt attempt
}

// Release returns the game data for the server's release.
func (s *Session) Release() *gamedata.Release { return s.Conn.Codec().Release() }

// Settings returns the packet with which the client asked for its view distance.
func (s *Session) Settings() *proto.ClientInformation {
	return &proto.ClientInformation{Locale: "en_us", ViewDistance: cmp.Or(s.attempt.ViewDistance, DefaultViewDistance)}
}

// Answer returns the replies to a packet that concerns the connection and not
// the game: KeepAlive, Ping, a resource pack or a cookie. For Disconnect it
// returns a *KickError, and for a Transfer that is allowed a *TransferError.
// Any other packet gets nothing.
func (s *Session) Answer(packet proto.Packet) ([]proto.Packet, error) {
	switch packet := packet.(type) {
	case *proto.KeepAlive:
		return []proto.Packet{packet}, nil
	case *proto.Ping:
		return []proto.Packet{&proto.Pong{ID: packet.ID}}, nil
	case *proto.ResourcePackPush:
		// A bot has no use for the pack, so the address is never fetched.
		return []proto.Packet{
			&proto.ResourcePackResponse{ID: packet.ID, Status: proto.PackAccepted},
			&proto.ResourcePackResponse{ID: packet.ID, Status: proto.PackDownloaded},
			&proto.ResourcePackResponse{ID: packet.ID, Status: proto.PackLoaded},
		}, nil
	case *proto.CookieRequest:
		return []proto.Packet{&proto.CookieResponse{Key: packet.Key, Value: s.attempt.cookies[packet.Key]}}, nil
	case *proto.StoreCookie:
		if cookies := s.attempt.cookies; len(cookies) < maxCookies || cookies[packet.Key] != nil {
			cookies[packet.Key] = packet.Value
		}
	case *proto.Transfer:
		return nil, s.attempt.transfer(packet)
	case *proto.Disconnect:
		return nil, &KickError{Reason: packet.Reason}
	}
	return nil, nil
}

func (s *Session) reply(packet proto.Packet) error {
	replies, err := s.Answer(packet)
	if err != nil {
		return err
	}
	return s.Conn.Send(replies...)
}

// Reconfigure answers StartConfiguration and returns when play resumes, with a
// new Login. Nothing else may use Conn meanwhile. On an error, which may be a
// *TransferError, Conn is closed.
func (s *Session) Reconfigure(ctx context.Context) error {
	if err := s.Conn.Write(&proto.ConfigurationAcknowledged{}); err != nil {
		return errors.Join(err, s.Conn.Close())
	}
	return s.configure(ctx, true)
}

// configuration collects what the server sends in that phase.
type configuration struct {
	registries Registries
	tags       gamedata.Tags
	dialog     bool
	// afterPlay says that the connection has been in play. begun says that the server has since offered its packs or a registry.
	afterPlay, begun bool
}

func (s *Session) configure(ctx context.Context, afterPlay bool) error {
	c := configuration{afterPlay: afterPlay}
	err := s.attempt.within(ctx, s.Conn, "configuration", func() error {
		err := s.Conn.Send(proto.Brand("mcsteward"), s.Settings())
		for finished := false; err == nil && !finished; {
			finished, err = c.step(s)
		}
		return err
	})
	if c.dialog && errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("%w; it showed a dialog, which a bot cannot answer", err)
	}
	// A server that reconfigures a client need not repeat what has not changed.
	if c.registries.names != nil {
		s.Registries = new(c.registries) // A pointer into c would keep the tags alive.
	}
	if c.tags != nil {
		s.Tags = c.tags
	}
	return err
}

func (c *configuration) step(s *Session) (finished bool, err error) {
	packet, err := s.Conn.Read()
	switch packet := packet.(type) {
	case nil:
		if c.isLatePlayPacket(err) {
			return false, nil
		}
	case *proto.SelectKnownPacks:
		s.OfferedPacks, c.begun = true, true
		err = s.Conn.Send(&proto.SelectKnownPacks{}) // A client that knows no pack is sent every entry in full.
	case *proto.RegistryData:
		c.begun = true
		err = c.registries.add(packet)
	case *proto.UpdateTags:
		c.addTags(packet.Tags)
	case *proto.CodeOfConduct:
		err = s.Conn.Send(&proto.AcceptCodeOfConduct{})
	case *proto.FinishConfiguration:
		return true, s.Conn.Send(packet)
	case *proto.Other:
		c.dialog = c.dialog || packet.Name == "show_dialog"
	default:
		err = s.reply(packet)
	}
	return false, err
}

// isLatePlayPacket reports whether err comes from a packet of the old server that a proxy
// passed on after it began the configuration. Its id is unknown here, or means something else.
func (c *configuration) isLatePlayPacket(err error) bool {
	_, undecoded := errors.AsType[*proto.DecodeError](err)
	return c.afterPlay && undecoded && (!c.begun || errors.Is(err, proto.ErrUnknownID))
}

// addTags keeps the tags of the registries that bear on a bot's play.
func (c *configuration) addTags(sent gamedata.Tags) {
	maps.DeleteFunc(sent, func(registry string, _ map[string][]int32) bool {
		return registry != "block" && registry != "item" && registry != "fluid" && registry != "entity_type"
	})
	if c.tags == nil {
		c.tags = gamedata.Tags{}
	}
	maps.Copy(c.tags, sent)
}
