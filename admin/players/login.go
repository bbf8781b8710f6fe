package players

import (
	"errors"
	"net/netip"
	"time"

	"github.com/Tnze/go-mc/offline"

	"github.com/mcsteward/mcsteward/internal/properties"
)

// The reasons for which the server's lists turn a login away.
var (
	ErrBanned         = errors.New("the player is banned")
	ErrAddressBanned  = errors.New("the address is banned")
	ErrNotWhitelisted = errors.New("the player is not on the whitelist")
)

// Login is who a client claims to be. Nothing has verified that.
type Login struct {
	Identity
	From netip.Addr
	// Forwarded is set behind a proxy, which gives players their real UUIDs though the server is in offline mode.
	Forwarded bool
}

// CheckLogin returns why the whitelist or the bans would turn a login away, in the game's order.
// As in the game, a list that cannot be read is empty.
func (d *Directory) CheckLogin(login Login) error {
	settings, err := properties.LoadServer(d.dir.Dir())
	if err != nil {
		return err
	}
	// Some clients and proxies send no UUID, or not the one that the player will get.
	claims := []Identity{{UUID: login.UUID}, {Name: login.Name}}
	if online, _ := settings.Bool("online-mode", true); !online && !login.Forwarded {
		claims = []Identity{{UUID: offline.NameToUUID(login.Name)}}
	}
	lists, now := loadRoster(d.dir.FS()), time.Now()
	whitelistOn, _ := settings.Bool("white-list", false)
	listed := !whitelistOn
	for _, who := range claims {
		if lists.banOf(who, now) != nil {
			return ErrBanned
		}
		_, onWhitelist := lists.whitelist.find(who)
		_, operator := lists.operators.find(who)
		listed = listed || onWhitelist || operator
	}
	if !listed {
		return ErrNotWhitelisted
	}
	var bans []struct{ IP, Expires string }
	_ = readJSON(d.dir.FS(), "banned-ips.json", &bans)
	for _, ban := range bans {
		address, err := netip.ParseAddr(ban.IP)
		if _, inForce := banEnd(ban.Expires, now); inForce && err == nil && address.WithZone("") == login.From.Unmap().WithZone("") {
			return ErrAddressBanned
		}
	}
	return nil
}
