package download

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
)

const maxListingBytes = 32 << 20

// GetJSON fetches the document at address. The checksum is the zero value if none is published.
func GetJSON[Document any](ctx context.Context, c *Client, address string, sum Checksum) (Document, error) {
	return fetchJSON[Document](ctx, c, address, nil, sum)
}

// PostJSON fetches the document that address gives for a query. The request may be repeated.
func PostJSON[Document, Query any](ctx context.Context, c *Client, address string, query Query) (document Document, err error) {
	payload, err := json.Marshal(query)
	if err != nil {
		return document, err
	}
	return fetchJSON[Document](ctx, c, address, payload, Checksum{})
}

func fetchJSON[Document any](ctx context.Context, c *Client, address string, payload []byte, sum Checksum) (document Document, err error) {
	err = c.fetch(ctx, address, payload, func(body io.Reader, _ int64) error {
		var text bytes.Buffer
		err := sum.copyChecked(&text, body, 0, maxListingBytes)
		if err == nil {
			err = json.Unmarshal(text.Bytes(), &document)
		}
		if err != nil {
			withoutQuery, _, _ := strings.Cut(address, "?")
			return fmt.Errorf("reading %.300s: %w", withoutQuery, err)
		}
		return nil
	})
	return document, err
}
