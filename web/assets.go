package web

import (
	"bytes"
	"cmp"
	"embed"
	"net/http"
	"path"
	"strings"
	"time"
)

// static holds the page. The libraries in vendor are stored as they are sent, in gzip.
//
//go:embed static
var static embed.FS

// contentType is not left to the mime package, since Windows's registry can call a script plain text.
func contentType(name string) string {
	switch path.Ext(name) {
	case ".html":
		return "text/html; charset=utf-8"
	case ".js":
		return "text/javascript; charset=utf-8"
	case ".css":
		return "text/css; charset=utf-8"
	case ".svg":
		return "image/svg+xml"
	}
	return "text/plain; charset=utf-8"
}

func serveAsset(w http.ResponseWriter, r *http.Request) {
	name := cmp.Or(strings.TrimPrefix(r.URL.Path, "/"), "index.html")
	data, err := static.ReadFile("static/" + name)
	if err != nil {
		if data, err = static.ReadFile("static/" + name + ".gz"); err != nil {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Encoding", "gzip")
	}
	serveFile(w, r, name, data)
}

// serveStyles joins the style sheets, since the first view waits for each request of one.
func serveStyles(w http.ResponseWriter, r *http.Request) {
	var joined []byte
	for _, name := range []string{"base", "shell", "screens"} {
		sheet, _ := static.ReadFile("static/style/" + name + ".css") // It is embedded.
		joined = append(joined, sheet...)
	}
	serveFile(w, r, "style.css", joined)
}

func serveFile(w http.ResponseWriter, r *http.Request, name string, data []byte) {
	w.Header().Set("Content-Type", contentType(name))
	// The browser asks each time, so that it never mixes the files of two releases.
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("ETag", `"`+hash(string(data))[:16]+`"`)
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(data))
}
