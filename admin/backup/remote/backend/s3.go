package backend

import (
	"bytes"
	"context"
	"crypto/md5"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
)

// S3 says how to reach a bucket. Only the credentials given here are used: none is looked for, and no metadata service is asked.
type S3 struct {
	Endpoint *url.URL
	// Region may be empty; the store is then asked for it.
	Region                             string
	Bucket, Prefix                     string
	AccessKey, SecretKey, SessionToken string
	Link
}

type s3Backend struct {
	S3
	client    *minio.Core
	transport *http.Transport
}

// Open does not connect yet.
func (s S3) Open() (Backend, error) {
	secure := s.Endpoint.Scheme == "https"
	transport, err := minio.DefaultTransport(secure)
	if err != nil {
		return nil, err
	}
	transport.DialContext = s.dialer()
	client, err := minio.NewCore(s.Endpoint.Host, &minio.Options{
		Creds:  credentials.NewStaticV4(s.AccessKey, s.SecretKey, s.SessionToken),
		Secure: secure, Region: s.Region, Transport: transport, MaxRetries: 1,
	})
	if err != nil {
		return nil, err
	}
	return &retrying{Backend: &s3Backend{s, client, transport}}, nil
}

func (b *s3Backend) key(name string) string {
	return strings.TrimPrefix(path.Join("/", b.Prefix, name), "/")
}

func (b *s3Backend) List(ctx context.Context, dir string) (entries []Entry, err error) {
	prefix := strings.TrimPrefix(b.key(dir)+"/", "/")
	for object := range b.client.ListObjectsIter(ctx, b.Bucket, minio.ListObjectsOptions{Prefix: prefix}) {
		if object.Err != nil {
			return nil, b.explain(object.Err)
		}
		// A folder that was made in a provider's console lists itself.
		if name, isDir := strings.CutSuffix(strings.TrimPrefix(object.Key, prefix), "/"); name != "" {
			entries = append(entries, Entry{name, object.Size, isDir})
		}
	}
	// A listing that was cut short must not pass for a whole one.
	return entries, context.Cause(ctx)
}

func (b *s3Backend) Put(ctx context.Context, name string, data []byte) error {
	// The store refuses what does not match this sum. It is the one kind that all stores know.
	sum := md5.Sum(data)
	_, err := b.client.PutObject(ctx, b.Bucket, b.key(name), bytes.NewReader(data), int64(len(data)),
		base64.StdEncoding.EncodeToString(sum[:]), "", minio.PutObjectOptions{DisableContentSha256: true})
	return b.explain(err)
}

func (b *s3Backend) ReadAt(ctx context.Context, name string, data []byte, offset int64) error {
	var options minio.GetObjectOptions
	if err := options.SetRange(offset, offset+int64(len(data))-1); err != nil {
		return err
	}
	body, info, _, err := b.client.GetObject(ctx, b.Bucket, b.key(name), options)
	if err != nil {
		return b.explain(err)
	}
	defer body.Close()
	if info.Size >= 0 && info.Size != int64(len(data)) {
		return refusal{fmt.Errorf("the store sent %d bytes of %s instead of %d", info.Size, name, len(data))}
	}
	_, err = io.ReadFull(body, data)
	return err
}

func (b *s3Backend) Remove(ctx context.Context, name string) error {
	err := b.explain(b.client.RemoveObject(ctx, b.Bucket, b.key(name), minio.RemoveObjectOptions{}))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func (b *s3Backend) Close() { b.transport.CloseIdleConnections() }

// explain words the store's answer. Some stores quote the credentials in theirs.
func (b *s3Backend) explain(err error) error {
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return refusal{fmt.Errorf("%w; if the store has a CA of its own, name that CA's file in the variable SSL_CERT_FILE", err)}
	}
	answer, answered := errors.AsType[minio.ErrorResponse](err)
	if !answered {
		return err
	}
	switch answer.Code {
	case minio.NoSuchKey:
		return fs.ErrNotExist
	case minio.NoSuchBucket:
		return refusal{fmt.Errorf("%s has no bucket called %s; make it there first", b.Endpoint.Host, b.Bucket)}
	case "InvalidAccessKeyId", "SignatureDoesNotMatch":
		return refusal{fmt.Errorf("%s does not accept the access key and secret key (%s)", b.Endpoint.Host, answer.Code)}
	case "RequestTimeTooSkewed":
		return refusal{fmt.Errorf("%s refuses because this machine's clock is wrong", b.Endpoint.Host)}
	}
	text := answer.Code + ": " + answer.Message
	for _, secret := range []string{b.SessionToken, b.SecretKey, b.AccessKey} {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, "***")
		}
	}
	err = fmt.Errorf("%s answered %d, %.300q", b.Endpoint.Host, answer.StatusCode, text)
	// A broken upload can come back as 400, so only a plain no is final.
	if answer.StatusCode == http.StatusForbidden || answer.StatusCode == http.StatusUnauthorized {
		return refusal{err}
	}
	return err
}
