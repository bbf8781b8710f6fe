package remote

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/mcsteward/mcsteward/internal/event"
	"github.com/mcsteward/mcsteward/internal/safe"
)

const (
	// recheckAfter also notices files that were deleted on the remote.
	recheckAfter = time.Hour
	firstRetry   = 15 * time.Second
	maxRetry     = 15 * time.Minute
	// lagLimit is how long an upload may take before the owner is told.
	lagLimit = 3 * time.Hour
)

// UploaderConfig is what an Uploader works with.
type UploaderConfig struct {
	StateDir string
	// Source returns the store as it is now. Its Store is nil while there is none.
	Source func() (Source, error)
	Events *event.Stream
	// OnNewKey is called when a key has been made.
	OnNewKey func()
}

// Uploader keeps the remote in step, in the background. It is safe for concurrent use.
type Uploader struct {
	UploaderConfig
	wake    chan struct{}
	stop    context.CancelFunc
	stopped chan struct{}

	mu     sync.Mutex
	config Config
	// abandon ends the try that is under way.
	abandon context.CancelFunc
	status  Status
	key     Key
}

// StartUploader returns an uploader that waits for Configure. Close ends it.
func StartUploader(config UploaderConfig) *Uploader {
	ctx, stop := context.WithCancel(context.Background())
	u := &Uploader{UploaderConfig: config, wake: make(chan struct{}, 1), stop: stop, stopped: make(chan struct{}), abandon: func() {}}
	safe.Go("backup uploads", func() {
		defer close(u.stopped)
		u.run(ctx)
	})
	return u
}

// Close breaks off any upload. The next start takes it up.
func (u *Uploader) Close() {
	u.stop()
	<-u.stopped
}

// Configure sets the remote, and tries it at once. It does so for an unchanged one too, since the other side may have been mended.
func (u *Uploader) Configure(config Config) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if config != u.config {
		u.abandon()
		u.config, u.status = config, Status{URL: config.URL}
	}
	u.status.Uploading = config.IsSet()
	u.signal()
}

// Wake says that the store has changed. It does not wait.
func (u *Uploader) Wake() {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.status.Uploading = u.config.IsSet()
	u.signal()
}

func (u *Uploader) signal() {
	select {
	case u.wake <- struct{}{}:
	default:
	}
}

// Status sends no request.
func (u *Uploader) Status() Status {
	u.mu.Lock()
	status, key := u.status, u.key
	u.mu.Unlock()
	status.KeyUnsaved = status.URL != "" && key != Key{} && !key.WasShown(u.StateDir)
	return status
}

func (u *Uploader) run(ctx context.Context) {
	for pause, retry := recheckAfter, firstRetry; ; {
		select {
		case <-u.wake:
		case <-time.After(pause):
		case <-ctx.Done():
			return
		}
		if u.try(ctx) {
			pause, retry = recheckAfter, firstRetry
		} else {
			pause, retry = retry, min(2*retry, maxRetry)
		}
	}
}

// try returns false if it failed.
func (u *Uploader) try(ctx context.Context) bool {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	u.mu.Lock()
	config := u.config
	u.abandon, u.status.Uploading = cancel, config.IsSet()
	u.mu.Unlock()
	if !config.IsSet() {
		return true
	}
	// update publishes the start and the end of trouble, and not each failed try.
	update := func(change func(*Status)) {
		u.mu.Lock()
		defer u.mu.Unlock()
		if ctx.Err() != nil {
			return
		}
		before := u.status
		change(&u.status)
		if trouble := u.status.Trouble(); trouble != "" && (before.Trouble() == "" || before.Failure == "" && u.status.Failure != "") {
			slog.Error(trouble)
			u.Events.Publish(event.RemoteFailed{Reason: trouble})
		} else if trouble == "" && before.Trouble() != "" {
			slog.Info(event.RemoteRecovered{URL: config.URL}.String())
			u.Events.Publish(event.RemoteRecovered{URL: config.URL})
		}
	}
	defer time.AfterFunc(lagLimit, func() { update(func(s *Status) { s.Lagging = s.Uploading }) }).Stop()
	var synced Synced
	err := safe.Call("backup upload", func() (err error) {
		synced, err = u.sync(ctx, config, func(done, total int64) { update(func(s *Status) { s.Done, s.Total = done, total }) })
		return err
	})
	update(func(s *Status) {
		s.Uploading, s.Lagging, s.Done, s.Total = len(u.wake) > 0, false, 0, 0
		if err == nil {
			s.Synced, s.LastWhole, s.Failure = synced, time.Now(), ""
			return
		} else if s.Failure == "" {
			s.FailingSince = time.Now()
		}
		s.Failure = err.Error()
	})
	return err == nil
}

func (u *Uploader) sync(ctx context.Context, config Config, progress func(done, total int64)) (Synced, error) {
	key, made, err := EnsureKey(u.StateDir)
	if err != nil {
		return Synced{}, err
	}
	u.mu.Lock()
	u.key = key
	u.mu.Unlock()
	if made {
		u.Events.Publish(event.RemoteKeyMade{})
		u.OnNewKey()
	}
	source, err := u.Source()
	if err != nil {
		return Synced{}, err
	}
	return Upload(ctx, config, key, source, SyncOptions{Progress: progress})
}

// Upload connects, syncs and disconnects. Without a store it only tries the connection, so that a wrong setting shows at once.
func Upload(ctx context.Context, config Config, key Key, source Source, options SyncOptions) (Synced, error) {
	r, err := Open(config, key)
	if err != nil {
		return Synced{}, err
	}
	defer r.Close()
	if source.Store == nil {
		_, err := r.backend.List(ctx, ".")
		return Synced{}, r.advise(err)
	} else if source.Server == "" {
		return Synced{}, errors.New("this server's identity is unknown, so its copy cannot be told from another's")
	}
	return r.Sync(ctx, source, options)
}
