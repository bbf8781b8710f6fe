package join

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"

	"github.com/mcsteward/mcsteward/botkit/proto"
)

// maxTransfers bounds a chain of servers that each pass the client on before play.
const maxTransfers = 5

// ErrTransferRefused is a transfer to a host that is not in Options.TransferHosts.
var ErrTransferRefused = errors.New("that host is not one to which bots may be transferred")

// TransferError ends a session that the server has sent on to an allowed host.
type TransferError struct{ next attempt }

func (e *TransferError) Error() string { return "transferred to " + e.next.Address }

// Follow joins the other server, with the cookies stored so far. Close the old
// connection first.
func (e *TransferError) Follow(ctx context.Context) (*Session, error) { return e.next.follow(ctx) }

func (a attempt) transfer(to *proto.Transfer) error {
	address := net.JoinHostPort(to.Host, strconv.Itoa(to.Port))
	staying := strings.EqualFold(address, a.Address)
	allowed := slices.ContainsFunc(a.TransferHosts, func(host string) bool {
		return strings.EqualFold(host, address) || host != "" && strings.EqualFold(host, to.Host)
	})
	if !staying && !allowed {
		return fmt.Errorf("the server sent the bot to %.300q, but %w", address, ErrTransferRefused)
	}
	if a.transfers++; a.transfers > maxTransfers {
		return fmt.Errorf("transferred more than %d times in a row", maxTransfers)
	}
	if !staying {
		a.Vouch, a.Forwarding = nil, Forwarding{}
	}
	a.Address, a.intent = address, proto.IntentTransfer
	return &TransferError{a}
}
