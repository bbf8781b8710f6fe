package cmd

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"

	"github.com/skip2/go-qrcode"
	"github.com/spf13/cobra"

	"github.com/mcsteward/mcsteward/app/config"
	"github.com/mcsteward/mcsteward/app/control"
	"github.com/mcsteward/mcsteward/mcp"
	"github.com/mcsteward/mcsteward/web"
)

func webCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "web [sessions | revoke ID|all]",
		Short: "Print a link that signs one browser in to the owner's page",
		Long: "Print a link that signs one browser in to the owner's page, once, within a few minutes.\n" +
			"The links go to standard output, and the rest to standard error.\n\n" +
			"web sessions lists the browsers that are signed in, and web revoke signs one out, or all.",
		Args:      cobra.MaximumNArgs(2),
		ValidArgs: []string{"sessions", "revoke"},
	}
	dir := dirFlag(command)
	address := command.Flags().String("url", "", "the endpoint's https address as the browser sees it, as through Docker or a proxy")
	command.RunE = func(command *cobra.Command, args []string) error {
		if len(args) > 0 {
			return askInstance(command, *dir, "web "+strings.Join(args, " "))
		}
		given, err := url.Parse(*address)
		if *address != "" && (err != nil || given.Scheme != "https" || given.Host == "") {
			return errors.New("--url must be an https address, such as https://mc.example.org:8765")
		}
		folder, err := instanceDir(*dir)
		if err != nil {
			return err
		}
		answer, err := control.Ask(config.StateDir(folder), "web")
		if err != nil {
			return err
		}
		local, remote, _ := strings.Cut(answer, "\n")
		if _, key, _ := strings.Cut(local, "#"); *address != "" {
			remote = "https://" + given.Host + mcp.PagePath + "#" + key
		}
		return printLinks(command, local, remote)
	}
	return command
}

func printLinks(command *cobra.Command, local, remote string) error {
	command.PrintErrf("This signs one browser in as the owner, once, within %.0f minutes.\n\nOn this machine:\n", web.LinkLifetime.Minutes())
	fmt.Fprintln(command.OutOrStdout(), local)
	if remote == "" {
		page, _ := url.Parse(local) // The instance has built it.
		command.PrintErrf("\nOver SSH, forward the port first: ssh -L %s:%s HOST\n"+
			"A phone needs HTTPS: type \"mcp remote on\" in the console or set publicUrl, and run this again.\n", page.Port(), page.Host)
		return nil
	}
	command.PrintErrln("\nFrom elsewhere:")
	fmt.Fprintln(command.OutOrStdout(), remote)
	return printQR(command.ErrOrStderr(), remote)
}

// printQR sets its own colours, since many cameras cannot read a code that a dark terminal has inverted.
func printQR(out io.Writer, text string) error {
	const whiteOnBlack, reset = "\x1b[97;40m", "\x1b[0m"
	code, err := qrcode.New(text, qrcode.Low)
	if err != nil {
		return err
	}
	fmt.Fprintln(out)
	for line := range strings.Lines(code.ToSmallString(false)) {
		fmt.Fprintln(out, whiteOnBlack+strings.TrimSuffix(line, "\n")+reset)
	}
	return nil
}
