package app

import (
	"errors"

	"github.com/mcsteward/mcsteward/admin/bothost"
	"github.com/mcsteward/mcsteward/admin/folder"
)

// playerProfile is the only profile whose token an operator can get in the game.
const playerProfile = "player"

// openHost needs in.parts.Players, and comes before the bots so that it closes after them.
func (in *Instance) openHost(root *folder.Folder) *bothost.Host {
	host := bothost.New(bothost.Config{
		Folder: root, Server: in.server, Players: in.parts.Players, Attached: in.parts.Supervisor == nil,
		Address: in.gameAddress,
		Settings: func() bothost.Settings {
			bots := in.settings.Load().Bots
			return bothost.Settings{
				Vouch: bots.Vouch, SessionServer: bots.SessionServer,
				TransferHosts: bots.TransferHosts, TryUnknownRelease: bots.TryUnknownRelease,
			}
		},
		Access: bothost.PlayerAccess{Status: in.playerStatus, Token: in.playerToken, NewToken: in.newPlayerToken},
	})
	in.onClose(host.Close)
	return host
}

func (in *Instance) playerStatus() string {
	address := in.gateway.URL()
	if address == "" {
		return "The endpoint is not listening."
	}
	if public := in.settings.Load().PublicURL; public != "" {
		address = public
	}
	if _, err := in.playerToken(); err != nil {
		return "The endpoint is " + address + ", but " + err.Error() + "."
	}
	return "The endpoint is " + address + `. Whisper "mcp token" for the player profile's token.`
}

func (in *Instance) playerToken() (string, error) {
	if token := in.settings.Load().Access[playerProfile].Token; token != "" {
		return token, nil
	}
	return "", errors.New("the owner has given the player profile no token")
}

// newPlayerToken does not bring back a token that the owner revoked.
func (in *Instance) newPlayerToken() (string, error) {
	if _, err := in.playerToken(); err != nil {
		return "", err
	}
	return in.gateway.NewToken(playerProfile)
}
