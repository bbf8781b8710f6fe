package app

import (
	"context"

	"github.com/mcsteward/mcsteward/admin/backup"
	"github.com/mcsteward/mcsteward/admin/bothost"
	"github.com/mcsteward/mcsteward/wrapper/attach"
	"github.com/mcsteward/mcsteward/wrapper/console"
)

// RCON says how to reach an attached server. Empty fields are taken from server.properties.
type RCON struct{ Address, Password string }

// Attach looks after a server that something else runs. guard starts a process that calls TurnSavingOn once this one has ended.
func (in *Instance) Attach(rcon RCON, guard backup.SaveOnGuard) error {
	server, err := attach.Open(attach.Config{
		Dir: in.dir, Feed: in.feed, Address: rcon.Address, Password: rcon.Password,
		Ping: func(ctx context.Context, address string) error {
			_, err := bothost.Ping(ctx, in.dir, address)
			return err
		},
	})
	if err != nil {
		return NeedsOwner{err}
	}
	in.server = server
	if err := in.openTools(); err != nil {
		return err
	}
	in.parts.Backups.SetSaveOnGuard(guard)
	return nil
}

// TurnSavingOn has the server in dir save again, if a backup left saving off.
func TurnSavingOn(dir string, rcon RCON) error {
	if !backup.SavingPaused(dir) {
		return nil
	}
	server, err := attach.Open(attach.Config{Dir: dir, Feed: console.NewFeed(), Address: rcon.Address, Password: rcon.Password})
	if err != nil {
		return err
	}
	defer server.Close()
	return backup.SaveOn(server)
}
