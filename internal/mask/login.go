package mask

import "strings"

// nextPassword finds the arguments of a command that takes a password. They run
// to the end of the line, since a password may hold anything.
func nextPassword(text string, from int) (start, end int, ok bool) {
	for i := from; ; {
		// Bukkit drops the slash when it quotes a command that failed.
		next := indexEither(text[i:], '/', '\'')
		if next < 0 {
			return 0, 0, false
		}
		mark := i + next
		i = mark + 1
		if text[mark] == '\'' && !strings.HasSuffix(text[:mark], "executing ") {
			continue
		}
		if isWordByte(byteAt(text, mark-1)) && !endsInColour(text[:mark]) {
			continue // a path, or the level in a header
		}
		if start = passwordStart(text, i); start > 0 {
			end = start + lineLength(text[start:])
			if end > start {
				return start, end, true
			}
		}
	}
}

// nextEchoedPassword is nextPassword for a command that the game did not understand, which it repeats without the slash.
func nextEchoedPassword(text string, from int) (start, end int, ok bool) {
	const mark = "<--[HERE]"
	for ; ; from = lineEnd(text, end) {
		offset := strings.Index(text[from:], mark)
		if offset < 0 {
			return 0, 0, false
		}
		end = from + offset
		command := strings.LastIndexByte(text[:end], '\n') + 1
		if header := strings.Index(text[command:end], "]: "); header >= 0 {
			command += header + len("]: ")
		}
		if start = passwordStart(text, command); start > from && start < end {
			return start, end, true
		}
	}
}

// passwordStart returns where the arguments of the command at text[at:] begin,
// or 0 if that command takes no password.
func passwordStart(text string, at int) int {
	command, next := nextWord(text, at)
	command = command[strings.LastIndexByte(command, ':')+1:]
	if byteAt(text, next-1) != ' ' {
		return 0
	}
	if isAnyOf(command, "login", "l", "log", "logar", "signin", "register", "reg", "registrar", "unregister", "unreg",
		"changepassword", "changepass", "changepw", "cp", "cpw", "password", "passwd", "pass", "pw", "setpassword",
		"pin", "2fa", "totp", "otp", "auth", "authme", "nlogin", "librelogin", "loginsecurity", "premium", "account") {
		return next
	}
	if sub, rest := nextWord(text, next); isAnyOf(sub, "login", "register", "password", "setpassword", "changepassword", "changepass") {
		return rest
	}
	return 0
}

// nextWord returns the command word at text[at:] and the place after the spaces
// that follow it.
func nextWord(text string, at int) (word string, next int) {
	for byteAt(text, at) == ' ' {
		at++
	}
	next = at
	for c := byteAt(text, next); isWordByte(c) || c == ':' || c == '-'; c = byteAt(text, next) {
		next++
	}
	word = text[at:next]
	for byteAt(text, next) == ' ' {
		next++
	}
	return word, next
}

func isAnyOf(word string, choices ...string) bool {
	for _, choice := range choices {
		if len(word) == len(choice) && strings.EqualFold(word, choice) {
			return true
		}
	}
	return false
}

// lineLength is the length of the first line of text, less its line end.
func lineLength(text string) int {
	line, _, _ := strings.Cut(text, "\n")
	return len(strings.TrimSuffix(line, "\r"))
}

func indexEither(text string, a, b byte) int {
	for i := range len(text) {
		if text[i] == a || text[i] == b {
			return i
		}
	}
	return -1
}

// endsInColour tells whether text ends in a terminal's or the game's colour code.
func endsInColour(text string) bool {
	if text == "" {
		return false
	}
	before, last := text[:len(text)-1], text[len(text)-1]
	return strings.HasSuffix(before, "§") ||
		last == 'm' && strings.HasSuffix(strings.TrimRight(before, "0123456789;"), "\x1b[")
}

// byteAt returns 0 outside text.
func byteAt(text string, i int) byte {
	if i < 0 || i >= len(text) {
		return 0
	}
	return text[i]
}

func isDigit(c byte) bool    { return c-'0' < 10 }
func isLetter(c byte) bool   { return (c|0x20)-'a' < 26 }
func isHex(c byte) bool      { return isDigit(c) || (c|0x20)-'a' < 6 }
func isWordByte(c byte) bool { return isDigit(c) || isLetter(c) || c == '_' }
