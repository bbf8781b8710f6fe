package certs

import (
	"crypto/tls"
	"fmt"
	"log/slog"
	"os"
	"sync"
)

// ownersFiles serves a certificate that another program, such as certbot, renews on disk.
type ownersFiles struct {
	certFile, keyFile string

	mu     sync.Mutex
	loaded *tls.Certificate
	// tried is the state of the files at the last attempt to load them.
	tried [2]fileState
}

type fileState struct{ size, modified int64 }

func openOwnersFiles(certFile, keyFile string) (*ownersFiles, error) {
	files := &ownersFiles{certFile: certFile, keyFile: keyFile}
	return files, files.load()
}

// CheckFiles reports whether the two files hold a certificate and its key.
func CheckFiles(certFile, keyFile string) error {
	_, err := openOwnersFiles(certFile, keyFile)
	return err
}

func (o *ownersFiles) state() (state [2]fileState) {
	for i, path := range []string{o.certFile, o.keyFile} {
		if info, err := os.Stat(path); err == nil {
			state[i] = fileState{info.Size(), info.ModTime().UnixNano()}
		}
	}
	return state
}

func (o *ownersFiles) load() error {
	o.tried = o.state()
	pair, err := tls.LoadX509KeyPair(o.certFile, o.keyFile)
	if err != nil {
		return fmt.Errorf("ssl.certFile and ssl.keyFile: %w", err)
	}
	o.loaded = &pair
	return nil
}

// current keeps the former pair while the files disagree, as they do halfway through a renewal.
func (o *ownersFiles) current() *tls.Certificate {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.state() != o.tried {
		if err := o.load(); err != nil {
			slog.Warn("keeping the former certificate", "error", err)
		}
	}
	return o.loaded
}
