package mask

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"strings"
	"sync"
)

const privateKeyHint = "PRIVATE KEY"

// A shape is a secret that can be told without a key. The pattern's group is the secret. The rest of
// the match stays readable and the group also matches a placeholder, so that a masked file can be written back.
type shape struct {
	name string
	// hints have at least three bytes, and one is part of every match.
	hints   []string
	pattern string
}

const shapeCount = 16

func allShapes() [shapeCount]shape {
	const (
		word   = `([^\s"'\\]+)`
		masked = SecretPrefix + `[-\d]*>`
		// argument is a word of a command line, which may be quoted.
		argument = `(?:'([^'\n]+)'|\\?"([^"\\\n]+)\\?"|` + word + `)`
	)
	return [...]shape{
		{"URL password", []string{"://"}, `://[^\s/:@"']*:(?:([^\s/"']+)|(\d*[^\s"'/\d][^\s"']*))@|://(` + masked + `|[\w-]{20,})@`},
		{"URL signature", []string{"ignature=", "sig="}, `[?&;](?:[\w-]*[sS]ignature|sig)=([^\s"'&\\]+)`},
		{"webhook", []string{"/webhook", "hooks.slack.com/"}, `(?:/webhooks/(?:\d+|[\da-f-]{36})|hooks\.slack\.com/\w+|/webhookb2)/` + word},
		{"bearer token", []string{"Bearer ", ": Basic "}, `(?:Bearer|ation: Basic) ` + word},
		{"password option", []string{"--pass", "assword ", "oken ", "ecret ", "api-key ", "rcon", "sshpass", "redis-cli", "mongo"},
			`(?:--[\w-]*(?:[pP]assword|[tT]oken|[sS]ecret|api-key)|--pass|(?:rcon|sshpass|mongo(?:sh|dump|restore))\b[^\n]{0,80}? -p|redis-cli\b[^\n]{0,80}? -a) +` + argument},
		{"database password", []string{"mysql", "mariadb", "sshpass", "7z ", "7za "}, `\b(?:mysql[a-z]*|mariadb(?:-dump|-admin)?|sshpass|7za?)(?:\.exe)?["']?(?: [^\n|;&]{0,200}?)? -p` + argument},
		{"archive or FTP password", []string{"zip ", "lftp "}, `(?:zip (?:[^\n]{0,200}? )?-P +|lftp (?:[^\n]{0,200}? )?-u +[^\s,]+,)` + argument},
		{"curl password", []string{"curl "}, `curl (?:[^\n]{0,200}? )?(?:-u|--user) *["']?[^\s:"']+:` + word},
		{"SQL password", []string{"IDENTIFIED ", "identified "}, `(?i)identified (?:with \w+ )?by +` + argument},
		{"password in a sentence", []string{"assword "},
			`[pP]assword (?:is |was |(?:set |changed )?to )?(?:'([^'\s]+)'|"([^"\s]+)"|(` + masked + `|[A-Za-z]{2,}[!@#$%*_-]?\d[^\s"',;)]*))`},
		{"XML element", []string{"word>", "WORD>", "ecret>", "oken>", "ECRET>", "OKEN>"}, `(?i)<[\w-]*(?:password|secret|token)>([^\n]+?)</`},
		{"private key", []string{privateKeyHint}, `BEGIN[A-Z ]* PRIVATE KEY-----\s*(` + masked + `|(?:[\w+/=]|\\n)+(?:\s+[\w+/=]+)*)`},
		{"password hash", []string{"$2a$", "$2b$", "$2x$", "$2y$", "$argon2", "$SHA", "$MD5", "$pbkdf2", "$scrypt$", "$apr1$", "$1$", "$5$", "$6$", "$y$", "$P$", "$H$", "pbkdf2_"},
			`(?:\$(?:2[abxy]|argon2\w+|SHA\d*|MD5\w*|pbkdf2[\w-]*|scrypt|apr1|[156yPH])|pbkdf2_\w+)\$(` + masked + `|[\w$./+=,]{19,}[\w./+=])`},
		{"service token", []string{"ghp_", "gho_", "ghs_", "github_pat_", "glpat-", "sk-", "sk_live_", "xox", "AKIA", "AIza", "hf_", "gsk_", "xai-", "mrp_", "ptlc_", "ptla_", ":AA"},
			`(?:\b(?:gh[pos]_|github_pat_|glpat-|sk-(?:proj-|ant-|or-)|sk_live_|xox[abp]-|AIza|mrp_|ptl[ac]_)|\d{6}:AA)(` + masked + `|[\w-]{20,})|` +
				`\b(?:sk-|AKIA|hf_|gsk_|xai-)(` + masked + `|[A-Za-z\d]{32,}|[A-Z\d]{16}\b)`},
		{"web token", []string{".eyJ"}, `eyJ[\w-]{8,}\.eyJ(` + masked + `|[\w-]+\.[\w-]+)`},
		{"Discord token", numbersInBase64(), `\b[MNO][\w-]{22,27}\.(` + masked + `|[\w-]{6}\.[\w-]{27,})`},
	}
}

// numbersInBase64 returns how the base64 of a long decimal number can start, as a Discord token does.
func numbersInBase64() (starts []string) {
	for number := 10; number < 100; number++ {
		starts = append(starts, base64.StdEncoding.EncodeToString(fmt.Append(nil, number*10))[:3])
	}
	return starts
}

// A trigram is a hash of three bytes. A table of them finds every hint in one pass over a text.
const trigramBits = 15

func rollTrigram(hash uint, c byte) uint { return (hash<<5 ^ uint(c)) & (1<<trigramBits - 1) }

func trigram(text string) uint {
	return rollTrigram(rollTrigram(uint(text[0]), text[1]), text[2])
}

type hint struct {
	text  string
	shape int
}

type shapeIndex struct {
	names    [shapeCount]string
	patterns [shapeCount]func() *regexp.Regexp
	// isHint and hints are indexed by the trigram with which a hint starts.
	isHint [1 << trigramBits]bool
	hints  map[uint][]hint
}

var shapes = sync.OnceValue(func() *shapeIndex {
	index := &shapeIndex{hints: map[uint][]hint{}}
	for i, s := range allShapes() {
		index.names[i] = s.name
		index.patterns[i] = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(s.pattern) })
		for _, text := range s.hints {
			index.isHint[trigram(text)] = true
			index.hints[trigram(text)] = append(index.hints[trigram(text)], hint{text, i})
		}
	}
	return index
})

// findByShape tries each pattern only on the lines that hold one of its hints.
func findByShape(text string) (spans []Span) {
	index := shapes()
	var searchedTo [shapeCount]int
	var hash uint
	for i := range len(text) {
		if hash = rollTrigram(hash, text[i]); !index.isHint[hash] || i < 2 {
			continue
		}
		at := i - 2
		for _, h := range index.hints[hash] {
			if at < searchedTo[h.shape] || !strings.HasPrefix(text[at:], h.text) {
				continue
			}
			start, end := strings.LastIndexByte(text[:at], '\n')+1, lineEnd(text, at)
			if h.text == privateKeyHint && strings.HasSuffix(strings.TrimSpace(text[start:end]), "KEY-----") {
				// The key itself runs up to the next line with dashes.
				body, _, _ := strings.Cut(text[end:], "-----")
				end += len(body)
			}
			searchedTo[h.shape] = end
			for _, match := range index.patterns[h.shape]().FindAllStringSubmatchIndex(text[start:end], -1) {
				group := 2
				for match[group] < 0 {
					group += 2
				}
				spans = append(spans, Span{Start: start + match[group], End: start + match[group+1], Key: index.names[h.shape]})
			}
		}
	}
	return spans
}

// findKeyLines finds the full lines of a private key by their width, since a log may be read
// from the middle of one, or put a header before each line.
func findKeyLines(text string) (spans []Span) {
	const pemWidth, openSSHWidth = 64, 70
	end := 0
	for line := range strings.Lines(text) {
		lineStart := end
		end += len(line)
		line = strings.TrimRight(line, "\r\n")
		start := len(line)
		for start > 0 && (isLetter(line[start-1]) || isDigit(line[start-1]) || line[start-1] == '+' || line[start-1] == '/') {
			start--
		}
		word := line[start:]
		if (len(word) == pemWidth || len(word) == openSSHWidth) && (start == 0 || line[start-1] == ' ') &&
			strings.ToLower(word) != word && strings.ToUpper(word) != word && strings.ContainsAny(word, "0123456789") {
			spans = append(spans, Span{Start: lineStart + start, End: lineStart + len(line), Key: "private key"})
		}
	}
	return spans
}
