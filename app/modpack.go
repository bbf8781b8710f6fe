package app

import (
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/mcsteward/mcsteward/admin/plugins/modpack"
	"github.com/mcsteward/mcsteward/wrapper/install"
	"github.com/mcsteward/mcsteward/wrapper/launch"
)

// prepareFromPack is Setup.Prepare for a server that the Modrinth pack at name decides.
func prepareFromPack(ctx context.Context, setup install.Setup, name string) error {
	if setup.Type != "" || setup.Version != "" {
		return errors.New("a pack names its own loader and release, so --modpack goes without --type and --version")
	}
	pack, err := modpack.Open(name)
	if err != nil {
		return err
	}
	defer pack.Close()
	installed, err := pack.InstalledIn(setup.Dir)
	if err != nil {
		return err
	}
	fill := func(ctx context.Context) error {
		if installed {
			return nil
		}
		return pack.Install(ctx, setup.Dir, cmp.Or(setup.Out, io.Discard))
	}
	if setup.Needed() {
		setup.Version, setup.FabricLoader, setup.Fill = pack.Release, pack.LoaderVersion, fill
		setup.Type, err = pack.ServerType()
	} else if !installed {
		target, _ := launch.FindTarget(setup.Dir, setup.Launch) // Forge's scripts name no jar.
		if err = pack.CheckServer(setup.Dir, target.Release); err == nil {
			err = fill(ctx)
		}
	}
	if err != nil {
		return err
	}
	return setup.Prepare(ctx)
}
