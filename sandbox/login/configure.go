package login

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/mcsteward/mcsteward/botkit/gamedata"
	"github.com/mcsteward/mcsteward/botkit/proto"
	"github.com/mcsteward/mcsteward/sandbox/lang"
	"github.com/mcsteward/mcsteward/sandbox/link"
	"github.com/mcsteward/mcsteward/sandbox/store"
)

// Configure runs the configuration phase, after which the client is in play.
func (h *Handler) Configure(l *link.Link) error {
	_ = l.Conn.Socket().SetDeadline(time.Now().Add(phaseTimeout))
	registries, err := h.registries()
	if err != nil {
		return err
	}
	// A real server sends a keep-alive only if this phase takes long. Here every client is sent one.
	c := &configuring{link: l, keepAlive: &proto.KeepAlive{ID: time.Now().UnixMilli()}}
	l.Send(proto.Brand(store.Brand), &proto.UpdateEnabledFeatures{Features: []string{"vanilla"}}, c.keepAlive)
	core := proto.KnownPack{Namespace: "minecraft", ID: "core", Version: h.Version}
	if _, err := ask[*proto.SelectKnownPacks](c, &proto.SelectKnownPacks{Packs: []proto.KnownPack{core}}); err != nil {
		return err
	}
	l.Send(registries...)
	if err := h.offerTerms(c); err != nil {
		return err
	}
	if _, err := ask[*proto.FinishConfiguration](c, &proto.FinishConfiguration{}); err != nil {
		return err
	}
	if c.keepAlive != nil {
		return errKeepAlive
	}
	return l.Conn.Socket().SetDeadline(time.Time{})
}

// offerTerms waits for the code of conduct to be accepted and the resource pack to be dealt with.
func (h *Handler) offerTerms(c *configuring) error {
	if h.CodeOfConduct != "" && slices.Contains(h.Data.Packets(gamedata.Configuration, gamedata.Clientbound).All(), "code_of_conduct") {
		if _, err := ask[*proto.AcceptCodeOfConduct](c, &proto.CodeOfConduct{Text: h.CodeOfConduct}); err != nil {
			return err
		}
	}
	if h.Settings.ResourcePack == "" {
		return nil
	}
	pack := &proto.ResourcePackPush{
		ID:  uuid.NewMD5(uuid.NameSpaceURL, []byte(h.Settings.ResourcePack)),
		URL: h.Settings.ResourcePack, Hash: h.Settings.ResourcePackSHA1, Required: h.Settings.RequireResourcePack,
	}
	for c.link.Send(pack); ; {
		answer, err := ask[*proto.ResourcePackResponse](c)
		switch {
		case err != nil:
			return err
		case answer.ID != pack.ID, answer.Status == proto.PackAccepted, answer.Status == proto.PackDownloaded:
		case answer.Status == proto.PackDeclined && pack.Required:
			h.Log.Info("Disconnecting %s due to resource pack %s rejection", c.link.Profile.Name, pack.ID)
			return lang.New("multiplayer.requiredTexturePrompt.disconnect", "This server requires a custom resource pack")
		default:
			return nil
		}
	}
}

var errKeepAlive = errors.New("a keep-alive was not answered exactly once")

type configuring struct {
	link *link.Link
	// keepAlive is the one that has yet to be answered.
	keepAlive *proto.KeepAlive
}

// ask sends packets and waits for an answer of one kind, dealing with those that may come at any time.
func ask[P proto.Packet](c *configuring, question ...proto.Packet) (answer P, err error) {
	if err := c.link.Conn.Send(question...); err != nil {
		return answer, err
	}
	for {
		packet, err := c.link.Conn.Read()
		if err != nil {
			return answer, err
		}
		switch packet := packet.(type) {
		case P:
			return packet, nil
		case *proto.ClientInformation:
			c.link.ViewDistance = packet.ViewDistance
		case *proto.KeepAlive:
			if c.keepAlive == nil || packet.ID != c.keepAlive.ID {
				return answer, errKeepAlive
			}
			c.keepAlive = nil
		case *proto.CustomPayload, *proto.Pong, *proto.Other:
		default:
			return answer, fmt.Errorf("expected %T, but got %T", answer, packet)
		}
	}
}
