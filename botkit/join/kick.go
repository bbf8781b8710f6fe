package join

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"syscall"

	"github.com/mcsteward/mcsteward/botkit/proto"
)

// KickError is a server's refusal to let a client join, or stay.
type KickError struct{ Reason proto.Text }

func (e *KickError) Error() string {
	// The reason is quoted because whoever kicks or bans chooses its words.
	message := fmt.Sprintf("the server disconnected the bot, saying %.500q", e.Reason.String())
	switch e.cause() {
	case Unverified:
		return message + "; it is in online mode, and a bot has no account"
	case NeedsMods:
		return message + "; it admits only clients that have its mods, and bots are plain clients"
	case NeedsProxy:
		return message + "; it is a backend that admits only players forwarded by its proxy"
	}
	return message
}

// Cause is why a server refused a client.
type Cause int

// The causes that can be told apart.
const (
	OtherCause Cause = iota
	Banned
	Full
	NotWhitelisted
	// Unverified: the session server did not confirm the login, or was down.
	Unverified
	NeedsProxy
	NeedsMods
	// Throttled: too many logins have come from this address in a short time.
	Throttled
)

// CauseOf returns the cause of the *KickError in err, or OtherCause.
func CauseOf(err error) Cause {
	if kick, ok := errors.AsType[*KickError](err); ok {
		return kick.cause()
	}
	return OtherCause
}

// cause goes by key and wording, since Bukkit servers and mods send plain text.
func (e *KickError) cause() Cause {
	said := strings.ToLower(e.Reason.Key() + " " + e.Reason.String())
	for _, sign := range []struct {
		cause   Cause
		phrases string
	}{
		{Banned, "disconnect.banned|banned from"},
		{Full, "server_full|server is full"},
		{NotWhitelisted, "not_whitelisted|not whitelisted|not white-listed"},
		{Unverified, "unverified_username|authservers_down|failed to verify username|authentication servers are down"},
		{NeedsProxy, "connect with velocity|unable to verify player details|ip forwarding|no data was forwarded by the proxy|" +
			"invalid proxy response|through the bungeecord proxy"},
		{NeedsMods, "neoforge|require forge|fml/forge|fabric loader|fabric api|quilt loader"},
		{Throttled, "connection throttled|logging in too fast|logging-in-too-fast"},
	} {
		for phrase := range strings.SplitSeq(sign.phrases, "|") {
			if strings.Contains(said, phrase) {
				return sign.cause
			}
		}
	}
	return OtherCause
}

// The phases in which a server that limits connections hangs up.
const (
	statusPhase = "the status ping"
	loginPhase  = "login"
)

// hangUpError is a connection that the server closed without giving a reason.
type hangUpError struct {
	phase string
	err   error
}

func (e *hangUpError) Error() string {
	return fmt.Sprintf("the server closed the connection during %s: %v", e.phase, e.err)
}

func (e *hangUpError) Unwrap() error { return e.err }

func isHangUp(err error) bool {
	for _, hangUp := range [...]error{io.EOF, io.ErrUnexpectedEOF, io.ErrClosedPipe, syscall.ECONNRESET, syscall.EPIPE} {
		if errors.Is(err, hangUp) {
			return true
		}
	}
	return false
}
