#!/bin/bash
# A stand-in for a game server that misbehaves to order. It runs the file
# "prologue" before it is ready, and "do CODE" runs that shell code.

say() { printf '[12:00:00] [Server thread/INFO]: %s\n' "$*"; }
save() { echo "$1" >> saves; }
stop() {
	say 'Stopping the server'
	say 'Stopping server'
	save stop
	exit 0
}
trap 'save signal; exit 143' TERM HUP

echo $$ >> starts
say 'Starting minecraft server version 1.21.4'
if [ -f prologue ]; then . ./prologue; fi
say 'Done (0.1s)! For help, type "help"'

while IFS= read -r line; do
	case $line in
	*'scoreboard players get x '*) say "Unknown scoreboard objective '${line##* }'" ;;
	'do '*) eval "${line#do }" ;;
	'say '*) say "[Not Secure] [Server] ${line#say }" ;;
	list*) say 'There are 0 of a max of 20 players online: ' ;;
	stop) stop ;;
	*) say "Unknown or incomplete command. See below for error" ;;
	esac
done
save 'end of input'
