package cmd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/mcsteward/mcsteward/admin/backup/remote"
	"github.com/mcsteward/mcsteward/app/backups"
	"github.com/mcsteward/mcsteward/internal/printable"
)

// configuredRemote is the value of a --remote that names no URL.
const configuredRemote = "config.yml"

func backupCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "backup",
		Short: "List, verify, export and restore backups, here or on the remote; needs no running instance",
		Example: "  mcsteward backup list\n  mcsteward backup restore latest --path plugins/Essentials --dry-run\n" +
			"  mcsteward backup restore latest --remote s3://bucket/prefix --key backup-key.txt --to server   # on a new machine",
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 0 {
				return command.Help()
			}
			return fmt.Errorf("there is no \"backup %.40s\"; mcsteward backup lists what there is. To make a backup: mcsteward call backup_create", printable.Line(args[0]))
		},
	}
	command.AddCommand(backupListCommand(), backupVerifyCommand(), backupExportCommand(), backupRestoreCommand(),
		backupKeyCommand(), backupUploadCommand(), backupRemoveCommand(), backupAcceptLossCommand())
	return command
}

// A backupRun is one run of a backup command.
type backupRun struct {
	command *cobra.Command
	*backups.Backups
	ctx     context.Context
	args    []string
	options backups.Options
}

// withBackups makes command open the backups and call work. operands names what must follow the command.
func withBackups(command *cobra.Command, remoteToo bool, operands []string, work func(backupRun) error) *cobra.Command {
	var options backups.Options
	bindDirFlag(command, &options.Dir)
	if flags := command.Flags(); remoteToo {
		flags.StringVar(&options.Given.URL, "remote", "", "use the backups on the remote of config.yml, or on the one at this `URL`")
		flags.Lookup("remote").NoOptDefVal = configuredRemote
		flags.StringVar(&options.KeyFile, "key", "", "the `file` with the remote's key, or - to read it from standard input")
		flags.StringVar(&options.Given.Endpoint, "endpoint", "", "the S3 store's address, unless it is Amazon's; AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY hold the login")
		flags.StringVar(&options.Given.Region, "region", "", "the S3 store's region")
		flags.StringVar(&options.Given.HostKey, "host-key", "", "the SFTP server's fingerprint, SHA256:...")
		flags.StringVar(&options.Given.IdentityFile, "identity", "", "a private SSH key's `file`, if the server does not know the backup key; "+remote.PasswordVariable+" may hold a password")
	}
	command.RunE = func(command *cobra.Command, args []string) (err error) {
		if options.Remote = command.Flags().Changed("remote"); options.Given.URL == configuredRemote {
			options.Given.URL = ""
			// A flag whose value is optional takes none after a space.
			if at := slices.IndexFunc(args, func(arg string) bool { return strings.Contains(arg, "://") }); at >= 0 {
				options.Given.URL, args = args[at], slices.Delete(slices.Clone(args), at, at+1)
			}
		}
		if len(args) != len(operands) {
			return fmt.Errorf("write: %s [flags]\n--help has the details", strings.Join(append([]string{command.CommandPath()}, operands...), " "))
		} else if !options.Remote && (options.KeyFile != "" || options.Given != remote.Config{}) {
			return errors.New("--key, --endpoint, --region, --host-key and --identity go with --remote")
		}
		if options.Dir, err = instanceDir(options.Dir); err != nil {
			return err
		}
		slog.SetDefault(slog.New(slog.DiscardHandler)) // Results and errors are printed, and need not be logged too.
		ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		context.AfterFunc(ctx, stop) // A second signal ends the process.
		options.Stdin = command.InOrStdin()
		opened, err := backups.Open(ctx, options)
		if err != nil {
			return err
		}
		defer opened.Close()
		return work(backupRun{command, opened, ctx, args, options})
	}
	return command
}

// say prints text that may hold the names of files and labels, which others have chosen.
func (r backupRun) say(format string, args ...any) {
	fmt.Fprintln(r.command.OutOrStdout(), printable.Block("", fmt.Sprintf(format, args...)))
}

// progress prints a line every few seconds, and none for short work.
func (r backupRun) progress(verb string) backups.Progress {
	return progressTo(r.command.ErrOrStderr(), verb)
}

func progressTo(out io.Writer, verb string) backups.Progress {
	var mu sync.Mutex
	last := time.Now()
	return func(done, total int64) {
		mu.Lock()
		defer mu.Unlock()
		if time.Since(last) >= 5*time.Second && total > 0 {
			last = time.Now()
			fmt.Fprintf(out, "%s: %d %%\n", verb, 100*done/total)
		}
	}
}

func byteSize(bytes int64) string { return humanize.IBytes(uint64(max(bytes, 0))) }
