package oauth

import (
	_ "embed"
	"html"
	"net/http"
	"net/url"
	"strings"

	"github.com/mcsteward/mcsteward/mcp"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed consent.html
	consentHTML string
)

const failureHTML = `<h1>This sign-in cannot go on</h1><p role="alert">{{problem}}</p>`

// consent fills the page. Without a Client it shows only the Problem.
type consent struct {
	Client, RedirectHost, Problem string
	// Publisher and Warning are whole sentences, or empty.
	Publisher, Warning string
}

func consentFor(c client, target *url.URL) consent {
	page := consent{Client: c.Name, RedirectHost: target.Host}
	web := target.Scheme == "https" || target.Scheme == "http"
	if !web {
		page.RedirectHost = target.Scheme + "://" + target.Host
	}
	if c.publisher != "" {
		page.Publisher = "This client's description is published by " + c.publisher + "."
	}
	if !web || mcp.IsLoopback(target.Hostname()) {
		page.Warning = "That address is a program on this computer, and any program here could give this client's name."
	}
	return page
}

// showPage escapes each value, and every placeholder stands in plain text.
// html/template would stop the linker from dropping unused methods, which costs megabytes.
func showPage(w http.ResponseWriter, status int, page consent) {
	header := w.Header()
	header.Set("Content-Type", "text/html; charset=utf-8")
	header.Set("Cache-Control", "no-store")
	// No form-action: browsers apply it to the redirect that follows the form.
	header.Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'; base-uri 'none'")
	header.Set("X-Frame-Options", "DENY")
	// With no-referrer the form would be posted with "Origin: null", which is refused.
	header.Set("Referrer-Policy", "same-origin")
	w.WriteHeader(status)
	body := consentHTML
	if page.Client == "" {
		body = failureHTML
	}
	_, _ = strings.NewReplacer( // A visitor who has left needs no page.
		"{{client}}", html.EscapeString(page.Client), "{{redirectHost}}", html.EscapeString(page.RedirectHost), "{{problem}}", html.EscapeString(page.Problem),
		"{{publisher}}", html.EscapeString(page.Publisher), "{{warning}}", html.EscapeString(page.Warning),
	).WriteString(w, strings.Replace(pageHTML, "{{main}}", body, 1))
}
