package cmd

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"github.com/mcsteward/mcsteward/admin/backup/remote"
	"github.com/mcsteward/mcsteward/app"
	"github.com/mcsteward/mcsteward/app/backups"
	"github.com/mcsteward/mcsteward/app/config"
	"github.com/mcsteward/mcsteward/app/control"
)

func backupRestoreCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "restore NAME", Short: "Restore the worlds or a part of the server, or the whole server into an empty folder",
		Long: "In a folder that has a server, restore its worlds, or what --world, --path or --player names. What is\n" +
			"replaced is backed up and set aside first. In an empty folder, or with --to, restore the whole server.\n" +
			"NAME may be a label, or latest.",
	}
	var request backups.Request
	flags := command.Flags()
	flags.StringVar(&request.World, "world", "", "only this world")
	flags.StringVar(&request.Path, "path", "", "only this file or folder")
	flags.StringVar(&request.Player, "player", "", "only this player's inventory, place and progress")
	flags.StringVar(&request.To, "to", "", "an empty or new `folder` for the whole server; the server's own is not touched")
	flags.BoolVar(&request.DryRun, "dry-run", false, "only say what would change")
	flags.BoolVar(&request.Yes, "yes", false, "go on although the restore would replace something other than what was backed up")
	flags.BoolVar(&request.SkipDamaged, "skip-damaged", false, "for the whole server: leave out damaged files and name them, instead of stopping")
	return withBackups(command, true, []string{"NAME"}, func(r backupRun) error {
		// A script's empty variable must not widen a restore to all the worlds.
		for _, name := range []string{"world", "path", "player", "to"} {
			if flags.Changed(name) && flags.Lookup(name).Value.String() == "" {
				return fmt.Errorf("--%s is empty", name)
			}
		}
		request.Name = r.args[0]
		done, err := r.Restore(r.ctx, request, r.progress("Restoring"))
		if err == nil {
			r.say("%s", done)
		}
		return err
	})
}

func backupKeyCommand() *cobra.Command {
	command := &cobra.Command{Use: "key", Short: "Print the key of the remote backups, to keep away from this machine", Args: cobra.NoArgs}
	dir := dirFlag(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		settings, err := loadConfig(*dir)
		if err != nil {
			return err
		} else if isFileIn(settings, os.Stdout) {
			return errors.New("the key must not be saved in the server folder, where backups and file tools would reach it; name a file elsewhere")
		}
		key, _, err := backups.Key(settings)
		if err != nil {
			return err
		}
		_, err = fmt.Fprintf(command.OutOrStdout(), "# The key (id %s) of a Minecraft server's remote backups. Keep all of this text away from the server's\n"+
			"# machine. Without the key nobody can restore them, and with it anyone who reaches the remote can read them.\n"+
			"# To restore on a new machine, save this as backup-key.txt and run:\n#   %s\n%s\n", key.ID(), recoveryCommand(settings.Remote()), key.Reveal())
		if err != nil {
			return err
		}
		return key.NoteShown(config.StateDir(settings.Dir))
	}
	return command
}

// isFileIn reports whether file lies directly in the server folder, as after "backup key > key.txt" there.
func isFileIn(settings *config.Config, file *os.File) bool {
	info, err := file.Stat()
	entries, _ := os.ReadDir(settings.Dir) // The configuration has just been read from it.
	return err == nil && slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		other, err := entry.Info()
		return err == nil && os.SameFile(info, other)
	})
}

// recoveryCommand holds every setting that a new machine needs, and names the credentials that it does not hold.
func recoveryCommand(c remote.Config) string {
	if !c.IsSet() {
		return "mcsteward backup restore latest --to server --key backup-key.txt --remote URL"
	}
	words := []string{"mcsteward", "backup", "restore", "latest", "--to", "server", "--key", "backup-key.txt", "--remote", c.URL}
	for _, flag := range [][]string{{"--endpoint", c.Endpoint}, {"--region", c.Region}, {"--host-key", c.Fingerprint()}, {"--identity", c.IdentityFile}} {
		if flag[1] != "" {
			words = append(words, flag...)
		}
	}
	text := shellescape.QuoteCommand(words)
	if c.IsS3() {
		text += "\n# with the bucket's login in the variables AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."
	} else if c.Password != "" {
		text += "\n# with the password in the variable " + remote.PasswordVariable + "."
	}
	return text
}

func backupUploadCommand() *cobra.Command {
	command := &cobra.Command{Use: "upload", Short: "Bring the remote up to date now, which also tries its settings; an instance does this by itself"}
	return withBackups(command, false, nil, func(r backupRun) error {
		synced, err := backups.Upload(r.ctx, r.Settings, func() { r.say("%s", app.NewKeyNotice(r.Settings.Dir)) }, r.progress("Uploading"))
		if err != nil {
			return err
		}
		r.say("Uploaded %s. %s", byteSize(synced.Bytes), synced.Summary(r.Settings.Remote().URL))
		for _, note := range synced.Notes() {
			r.say("%s", note)
		}
		// This command reads config.yml itself, so it can succeed while the instance goes on failing with older settings.
		if _, err := control.Ask(config.StateDir(r.Settings.Dir), "url"); err == nil {
			r.say("If you have changed backups.remote, give the running instance the change too: %s", app.CommandLine(r.Settings.Dir, "reload"))
		}
		return nil
	})
}

func backupRemoveCommand() *cobra.Command {
	command := &cobra.Command{Use: "remove NAME", Short: "Delete one backup for good, also one that a label pins; the remote follows"}
	return withBackups(command, false, []string{"NAME"}, func(r backupRun) error {
		if err := config.RefuseRoot(r.Settings.Dir); err != nil {
			return err
		}
		found, err := r.Find(r.args[0])
		if err != nil {
			return err
		} else if found.Name != r.args[0] {
			return fmt.Errorf("that is %s; to delete it, give this full name", found.Name)
		}
		freed, err := r.Library.Remove(r.ctx, found.Backup)
		if err == nil {
			r.say("Removed %s, which freed %s.", found.Name, byteSize(freed))
		}
		return err
	})
}

func backupAcceptLossCommand() *cobra.Command {
	command := &cobra.Command{Use: "accept-loss", Short: "Say that a world was reset or trimmed on purpose, so that the backups from before may thin out"}
	return withBackups(command, false, nil, func(r backupRun) error {
		if err := config.RefuseRoot(r.Settings.Dir); err != nil {
			return err
		}
		losses, err := r.Library.AcceptLosses()
		if err != nil {
			return err
		} else if len(losses) == 0 {
			r.say("There is no loss to accept.")
			return nil
		}
		for _, loss := range losses {
			r.say("Accepted what %s found: %s", loss.Name, loss.Loss)
		}
		r.say("The backups from before now thin out by age. The last one before each loss stays.")
		return nil
	})
}
