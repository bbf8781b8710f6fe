package install

import (
	"context"

	"github.com/mcsteward/mcsteward/internal/download"
)

// source fetches servers and Java runtimes into a staging folder. One goroutine uses it.
type source struct {
	client  *download.Client
	staging string
	show    report
}

func newSource(staging string, show report) (*source, error) {
	// Adoptium's files lie on GitHub, which serves them from a second domain.
	client, err := download.NewClient("*.papermc.io", "*.mojang.com", "*.fabricmc.net", "api.adoptium.net", "github.com", "*.githubusercontent.com")
	return &source{client: client, staging: staging, show: show}, err
}

// list fetches the JSON document at address.
func list[Document any](ctx context.Context, from *source, address string) (Document, error) {
	return download.GetJSON[Document](ctx, from.client, address, download.Checksum{})
}

// download returns the path of a verified copy in the staging folder.
func (s *source) download(ctx context.Context, f download.File) (string, error) {
	meter := s.show.meter(f.Title)
	defer meter.finish()
	return s.client.Save(ctx, f, s.staging, meter.update)
}
