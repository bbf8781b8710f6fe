package web

import (
	"encoding/json"
	"strings"

	"github.com/mcsteward/mcsteward/mcp/audit"
)

// NewLink returns what follows a page's address in a link that signs one browser in, within LinkLifetime.
// The key is in the fragment, which reaches no log and no Referer, and the page spends it only at a click, which no preview makes.
func (p *Page) NewLink() string { return "#key=" + p.sessions.newKey() }

// Sessions lists the browsers that are signed in, oldest first.
func (p *Page) Sessions() []Session { return p.sessions.list() }

// Revoke signs out the browser with that id, or AllSessions, at once, and returns how many that were.
func (p *Page) Revoke(id string) (int, error) {
	ended, err := p.sessions.revoke(id)
	for _, session := range ended {
		p.recordSession("sign_out", session)
	}
	return len(ended), err
}

func (p *Page) recordSession(action string, session Session) {
	p.record(action, map[string]string{"session": session.ID, "browser": session.Browser, "at": session.Origin})
}

// record puts something that is no tool's doing into the audit log.
func (p *Page) record(action string, details map[string]string) {
	args, _ := json.Marshal(details) // Strings always marshal.
	p.config.Audit.Call(audit.Call{Profile: Profile, Via: audit.ViaPage, Tool: action, Args: args, Outcome: audit.OK})
}

func (p *Page) signIn(r request) (any, error) {
	var given struct {
		Key       string
		PublicKey []byte
	}
	if err := r.decode(&given); err != nil {
		return nil, err
	}
	session, secret, err := p.sessions.begin(given.Key, r.origin, browserOf(r.UserAgent()), given.PublicKey)
	if err != nil {
		return nil, err
	}
	p.recordSession("sign_in", session)
	return struct{ Secret string }{secret}, nil
}

func (p *Page) listSessions(r request) (any, error) {
	return struct {
		Current  string
		Sessions []Session
	}{r.session.ID, p.Sessions()}, nil
}

func (p *Page) revokeSession(r request) (any, error) {
	_, err := p.Revoke(r.PathValue("id"))
	return struct{}{}, err
}

// browserOf picks from words of our own, so that no stranger's text is stored. Browsers name each other, so the order matters.
func browserOf(userAgent string) string {
	first := func(otherwise string, markAndName ...string) string {
		for i := 0; i < len(markAndName); i += 2 {
			if strings.Contains(userAgent, markAndName[i]) {
				return markAndName[i+1]
			}
		}
		return otherwise
	}
	return first("A browser", "Edg", "Edge", "Firefox", "Firefox", "FxiOS", "Firefox", "Chrome", "Chrome", "CriOS", "Chrome", "Safari", "Safari") + " on " +
		first("an unknown system", "iPhone", "iPhone", "iPad", "iPad", "Android", "Android", "Windows", "Windows", "Mac OS", "macOS", "CrOS", "ChromeOS", "Linux", "Linux")
}
