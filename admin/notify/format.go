package notify

import (
	"bytes"
	"context"
	"encoding/json"
	"mime"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/mcsteward/mcsteward/internal/event"
	"github.com/mcsteward/mcsteward/internal/version"
)

// Format is the shape of request that a service takes.
type Format string

// The formats.
const (
	Discord Format = "discord"
	Slack   Format = "slack"
	Ntfy    Format = "ntfy"
	JSON    Format = "json"
)

// maxNameBytes leaves room for the notices in the shortest message, even if every byte of the name is escaped.
const maxNameBytes = 100

// A service has a limit on a message, and a way to keep text from being read as markup.
type service struct {
	// limit is in bytes, which is never more than a service counts as characters.
	limit  int
	escape func(string) string
}

var services = map[Format]service{
	Discord: {2000, escapeDiscord},
	// Slack's mentions and links stand in angle brackets. Others that take its format, such as
	// Mattermost, ping for a bare @name, which a zero-width space breaks.
	Slack: {4000, strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "@", "@\u200b").Replace},
	// From 4,096 bytes on, ntfy makes an attachment of a message.
	Ntfy: {4000, func(text string) string { return text }},
	JSON: {16000, func(text string) string { return text }},
}

// escapeDiscord shows Markdown, masked links and mentions as they were typed.
func escapeDiscord(text string) string {
	return regexp.MustCompile("[\\\\*_~`|<>\\[\\]#]").ReplaceAllString(text, `\$0`)
}

type discordMessage struct {
	Content string `json:"content"`
	// An empty Parse lets no mention ping anyone.
	AllowedMentions struct {
		Parse [0]string `json:"parse"`
	} `json:"allowed_mentions"`
	Flags int `json:"flags"`
}

// suppressEmbeds is Discord's flag against previews of links.
const suppressEmbeds = 1 << 2

type slackMessage struct {
	Text        string `json:"text"`
	Markdown    bool   `json:"mrkdwn"`
	LinkNames   bool   `json:"link_names"`
	UnfurlLinks bool   `json:"unfurl_links"`
	UnfurlMedia bool   `json:"unfurl_media"`
}

type jsonMessage struct {
	Server  string             `json:"server"`
	Text    string             `json:"text"`
	Urgent  bool               `json:"urgent"`
	Events  []notice           `json:"events"`
	Omitted map[event.Kind]int `json:"omitted,omitempty"`
}

// request returns the POST that tells the target of a batch.
func (t Target) request(ctx context.Context, b *batch) (*http.Request, error) {
	service := services[t.Format]
	heading := ""
	if t.Format == Discord || t.Format == Slack {
		heading = service.escape(t.Name) + ": "
	}
	text := heading + b.fit(time.Now(), service.escape, service.limit-len(heading))
	body, err := t.body(text, b)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, t.URL, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "mcsteward/"+version.String())
	request.Header.Set("Content-Type", "application/json")
	if t.Token != "" {
		request.Header.Set("Authorization", "Bearer "+t.Token)
	}
	switch t.Format {
	case Discord:
		// Without this, Discord reports success before it has stored the message.
		query := request.URL.Query()
		query.Set("wait", "true")
		request.URL.RawQuery = query.Encode()
	case Ntfy:
		request.Header.Set("Content-Type", "text/plain; charset=utf-8")
		request.Header.Set("Title", mime.BEncoding.Encode("utf-8", t.Name))
		if b.isUrgent() {
			request.Header.Set("Priority", "high")
		}
	}
	return request, nil
}

func (t Target) body(text string, b *batch) ([]byte, error) {
	switch t.Format {
	case Discord:
		return json.Marshal(discordMessage{Content: text, Flags: suppressEmbeds})
	case Slack:
		return json.Marshal(slackMessage{Text: text})
	case Ntfy:
		return []byte(text), nil
	}
	return json.Marshal(jsonMessage{Server: t.Name, Text: text, Urgent: b.isUrgent(), Events: b.notices, Omitted: b.omitted})
}
