package sandbox

import (
	"crypto/subtle"
	"net"
	"strconv"
	"strings"

	mcnet "github.com/Tnze/go-mc/net"

	"github.com/mcsteward/mcsteward/internal/safe"
)

// The types of RCON packet, and the most text that one holds.
const (
	rconReply     = 0
	rconCommand   = 2
	rconLogin     = 3
	rconReplySize = 4096
)

// startRCON listens for remote consoles if the settings ask for it. The caller closes the listener.
func (s *Server) startRCON() net.Listener {
	chosen := s.login.Settings
	if !chosen.RCON {
		return nil
	}
	if chosen.RCONPassword == "" {
		s.log.Warn("No rcon password set in server.properties, rcon disabled!")
		return nil
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(chosen.IP, strconv.Itoa(chosen.RCONPort)))
	if err != nil {
		s.log.Warn("Unable to initialise RCON: %v", err)
		return nil
	}
	s.log.Info("RCON running on %s", listener.Addr())
	safe.Go("sandbox RCON", func() { s.accept(listener, s.serveRCON) })
	return listener
}

func (s *Server) serveRCON(socket net.Conn) {
	conn, trusted := &mcnet.RCONConn{Conn: socket}, false
	for {
		id, kind, body, err := conn.ReadPacket()
		if err == nil && kind == rconLogin {
			trusted = subtle.ConstantTimeCompare([]byte(body), []byte(s.login.Settings.RCONPassword)) == 1
		}
		switch {
		case err != nil:
		case kind != rconLogin && kind != rconCommand:
			err = conn.WritePacket(id, rconReply, "Unknown request "+strconv.FormatInt(int64(kind), 16))
		case !trusted:
			err = conn.WritePacket(-1, rconCommand, "")
		case kind == rconLogin:
			err = conn.WritePacket(id, rconCommand, "")
		default:
			// The game runs the messages of one reply together.
			err = sendRCONReply(conn, id, strings.Join(s.dispatch(s.commands.RCON, body), ""))
		}
		if err != nil {
			return
		}
	}
}

func sendRCONReply(conn *mcnet.RCONConn, id int32, text string) error {
	for {
		size := min(len(text), rconReplySize)
		if err := conn.WritePacket(id, rconReply, text[:size]); err != nil || size == len(text) {
			return err
		}
		text = text[size:]
	}
}
