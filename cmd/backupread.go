package cmd

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/mcsteward/mcsteward/admin/backup"
	"github.com/mcsteward/mcsteward/app/backups"
	"github.com/mcsteward/mcsteward/app/config"
)

func backupListCommand() *cobra.Command {
	return withBackups(&cobra.Command{Use: "list", Short: "List the backups, the last made first"}, true, nil, func(r backupRun) error {
		for _, group := range r.Groups {
			if len(group.Backups) == 0 {
				r.say("There are no backups in %s.", group.Place)
				continue
			}
			var text strings.Builder
			table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
			fmt.Fprintln(table, "NAME\tMADE\tKIND\tFILES\tSIZE\tADDED\tNOTES")
			for _, b := range group.Backups {
				fmt.Fprintln(table, strings.Join(backupColumns(b), "\t"))
			}
			if err := table.Flush(); err != nil {
				return err
			}
			r.say("Backups in %s:\n%s", group.Place, strings.TrimSpace(text.String()))
		}
		if url := r.Settings.Remote().URL; url != "" && !r.options.Remote {
			r.say("--remote lists those on %s.", url)
		}
		return nil
	})
}

func backupColumns(b backup.Backup) []string {
	made, s := b.Time.Local().Format(time.DateTime), b.Snapshot
	if s == nil {
		return []string{b.Name, made, string(b.Kind), "", "", byteSize(b.Size), "only the worlds"}
	} else if s.Err != nil {
		return []string{b.Name, "", "", "", "", "", "cannot be read: " + s.Err.Error()}
	}
	var notes []string
	if b.Label != "" {
		notes = append(notes, fmt.Sprintf("label %q", b.Label))
	}
	if len(s.Warnings) > 0 {
		notes = append(notes, "incomplete")
	}
	if s.Loss != "" {
		notes = append(notes, "after a loss")
	}
	return []string{b.Name, made, strings.TrimSpace(s.Kind + " " + s.Reason), fmt.Sprint(s.Files), byteSize(s.Bytes), byteSize(b.Size), strings.Join(notes, ", ")}
}

func backupVerifyCommand() *cobra.Command {
	command := &cobra.Command{Use: "verify", Short: "Read every byte, and name the backups and files that any damage affects"}
	repair := command.Flags().Bool("repair", false, "with --remote: upload what is damaged or missing there again")
	return withBackups(command, true, nil, func(r backupRun) error {
		if *repair && !r.options.Remote {
			return errors.New("--repair goes with --remote; local damage is healed by the next backup, and by the next upload if there is a remote")
		}
		// Damage is noted in the store.
		if err := config.RefuseRoot(r.Settings.Dir); err != nil && (*repair || !r.options.Remote) {
			return err
		}
		var failure error
		for _, group := range r.Groups {
			found, err := r.verify(group)
			if err == nil && !found.Sound() && *repair {
				if failed := r.Repair(r.ctx, group, found.Damaged, r.progress("Uploading")); failed != nil {
					r.say("Not repaired: %v", failed)
				} else {
					r.say("Uploaded again what this machine has of those.")
					found, err = r.verify(group)
				}
			}
			switch {
			case err != nil:
				return err
			case found.Snapshots+found.Archives == 0 && len(r.Groups) == 1:
				return errors.New("there is nothing to verify; --dir names the server's folder")
			case !found.Sound():
				failure = errors.New("damage was found. " + adviceOnDamage(r, *repair))
			}
		}
		return failure
	})
}

func adviceOnDamage(r backupRun, repaired bool) string {
	switch {
	case repaired:
		return "What is named last could not be repaired."
	case r.options.Remote:
		return "On the server's machine, add --repair to upload those files again."
	case r.Settings.Remote().IsSet():
		return "Check the disk. mcsteward backup upload puts damaged files back from the remote, and the next backup heals what it can.\n" +
			"It does not fetch files that are missing here; restore --remote reads those from the remote."
	}
	return "Check the disk. The next backup heals what it can."
}

func (r backupRun) verify(group backups.Group) (backups.Verified, error) {
	found, err := r.Verify(r.ctx, group, r.progress("Verifying"))
	if err != nil {
		return found, fmt.Errorf("the verification was not finished: %w", err)
	}
	verdict := "No damage."
	if len(found.Affected) > 0 {
		verdict = fmt.Sprintf("Backups that cannot be restored whole: %d.", len(found.Affected))
	} else if !found.Sound() {
		verdict = "There is damage, but every backup can still be restored whole."
	}
	r.say("Read %s in %s, for backups: %d. %s", byteSize(found.Bytes), group.Place, found.Snapshots+found.Archives, verdict)
	for _, name := range found.Damaged {
		r.say("Damaged: %s", name)
	}
	for _, affected := range found.Affected {
		r.say("%s has lost:\n  %s", affected.Snapshot, strings.Join(affected.Files, "\n  "))
	}
	return found, nil
}

func backupExportCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "export NAME FILE", Short: "Write a backup as an ordinary tar.zst",
		Long:    "Write a backup as an ordinary tar.zst, which is not encrypted. NAME may be a label, or latest. FILE may be - for standard output.",
		Example: "  mcsteward backup export latest ~/server.tar.zst",
	}
	return withBackups(command, true, []string{"NAME", "FILE"}, func(r backupRun) error {
		found, err := r.Find(r.args[0])
		path := r.args[1]
		switch {
		case err != nil:
			return err
		case path == "-" && term.IsTerminal(int(os.Stdout.Fd())):
			return errors.New("standard output is a terminal; name a file, or use a pipe")
		case path == "-":
			return r.Export(r.ctx, found, r.command.OutOrStdout(), r.progress("Exporting"))
		}
		if err := r.ExportFile(r.ctx, found, cmp.Or(path, "."), r.progress("Exporting")); err != nil {
			return err
		}
		r.say("Wrote %s to %s. In an empty folder, tar --zstd -xf unpacks it.", found.Name, path)
		if found.Snapshot != nil && len(found.Snapshot.Warnings) > 0 {
			r.say("The backup is incomplete. %s", strings.Join(found.Snapshot.Warnings, " "))
		}
		if r.Settings.Exposes(path) && hasSettings(r.Settings.Dir) {
			r.say("Move it out of the server folder, or the next backups will hold it too.")
		}
		return nil
	})
}
