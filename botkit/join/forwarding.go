package join

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	pk "github.com/Tnze/go-mc/net/packet"

	"github.com/mcsteward/mcsteward/botkit/proto"
)

// forwardedAddress is where a bot says that it comes from.
const forwardedAddress = "127.0.0.1"

// Forwarding is what a proxy would tell a backend server about a player. The
// zero value is for a server that players reach directly.
type Forwarding struct {
	// VelocitySecret signs the answer to Velocity's modern forwarding.
	VelocitySecret string
	// BungeeCord puts the player's address and UUID in the handshake.
	BungeeCord bool
	// BungeeGuardToken goes with them, where that plugin demands one.
	BungeeGuardToken string
}

func (f Forwarding) bungeeSuffix(profile proto.Profile) string {
	if !f.BungeeCord {
		return ""
	}
	suffix := "\x00" + forwardedAddress + "\x00" + hex.EncodeToString(profile.UUID[:])
	if f.BungeeGuardToken != "" {
		token, _ := json.Marshal(f.BungeeGuardToken) // A string always encodes.
		suffix += "\x00" + `[{"name":"bungeeguard-token","value":` + string(token) + `}]`
	}
	return suffix
}

// answer returns the reply to a login query, or nil for "not understood".
func (f Forwarding) answer(channel string, profile proto.Profile) []byte {
	const plainVersion, noProperties = pk.VarInt(1), pk.VarInt(0)
	if channel != "velocity:player_info" || f.VelocitySecret == "" {
		return nil
	}
	info := pk.Marshal(0, plainVersion, pk.String(forwardedAddress), pk.UUID(profile.UUID), pk.String(profile.Name), noProperties).Data
	signature := hmac.New(sha256.New, []byte(f.VelocitySecret))
	signature.Write(info)
	return append(signature.Sum(nil), info...)
}
