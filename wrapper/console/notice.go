package console

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/mcsteward/mcsteward/wrapper/logline"
)

// noticePrefix starts each line that mcsteward itself shows on the console.
const noticePrefix = "[mcsteward] "

// maxShownCommand is how many characters of a command its notice shows.
const maxShownCommand = 400

// Announce shows on the terminals who sends a command, if Options.By says so.
func (o *Output) Announce(command string, options Options) {
	if options.By == "" || options.Background {
		return
	}
	if options.Mask != nil {
		command = strings.TrimPrefix(options.Mask("/"+command), "/") // The slash tells a mask where a command starts.
	}
	if characters := []rune(command); len(characters) > maxShownCommand {
		command = fmt.Sprintf("%s… (%d more characters)", string(characters[:maxShownCommand]), len(characters)-maxShownCommand)
	}
	o.feed.add(noticePrefix+visible(options.By)+" ran: "+visible(command)+"\n", true)
}

// visible keeps text from imitating another line: by reordering itself, by
// hiding, or by padding itself until the terminal wraps.
func visible(text string) string {
	var shown strings.Builder
	for _, r := range strings.Join(strings.Fields(text), " ") {
		if unicode.IsPrint(r) {
			shown.WriteRune(r)
		} else {
			shown.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return strings.ReplaceAll(shown.String(), strings.TrimSpace(noticePrefix), "(mcsteward)")
}

// imitatesNotice reports whether a line of the server's could pass for one of ours.
// The game's echo of a command that it cannot parse may start a line with any text.
func imitatesNotice(record logline.Record) bool {
	if record.HasHeader {
		return false
	}
	start := strings.TrimLeftFunc(record.Message, func(r rune) bool { return !unicode.IsPrint(r) && r != '\t' })
	return strings.HasPrefix(start, "[") && (strings.HasSuffix(start, SyntaxMark) || strings.HasPrefix(start, strings.TrimSpace(noticePrefix)))
}
