package backend

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"sync"

	"github.com/pkg/sftp"
	"golang.org/x/crypto/ssh"

	"github.com/mcsteward/mcsteward/internal/atomicfile"
)

// SFTP says how to reach a folder on an SSH server.
type SFTP struct {
	// Address is host:port. Dir is absolute, or starts from where the login lands.
	Address, User, Dir string
	// HostKey is the server's SHA256 fingerprint. Without it, the file KnownHosts must list the server.
	HostKey, KnownHosts string
	Signers             []ssh.Signer
	Password            string
	Link
}

type sftpBackend struct {
	SFTP
	dial dialFunc

	mu      sync.Mutex
	current *session
}

type session struct {
	*sftp.Client
	conn *ssh.Client
}

// Open does not connect yet. A connection that breaks is made again by the next call.
func (s SFTP) Open() Backend { return &retrying{Backend: &sftpBackend{SFTP: s, dial: s.dialer()}} }

func (b *sftpBackend) session(ctx context.Context) (*session, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.current != nil {
		return b.current, nil
	}
	conn, err := b.login(ctx)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	// Writes may overtake each other, since a file gets its name only once it is whole.
	client, err := sftp.NewClient(conn, sftp.UseConcurrentWrites(true))
	if err != nil {
		conn.Close()
		return nil, fmt.Errorf("starting SFTP on %s: %w", b.Address, err)
	}
	b.current = &session{client, conn}
	return b.current, nil
}

func (b *sftpBackend) drop(s *session) {
	s.conn.Close()
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.current == s {
		b.current = nil
	}
}

// with runs work on the file name. Ending ctx ends the connection, which is the only way to stop a transfer.
func (b *sftpBackend) with(ctx context.Context, verb, name string, work func(s *session, name string) error) error {
	s, err := b.session(ctx)
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { b.drop(s) })()
	name = path.Join(b.Dir, name)
	if err = work(s, name); err == nil {
		return nil
	}
	err = fmt.Errorf("%s %s on %s: %w", verb, name, b.Address, err)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return refusal{err}
	} else if status, ok := errors.AsType[*sftp.StatusError](err); ok && status.FxCode() == sftp.ErrSSHFxFailure {
		// This version of the protocol has no code for a full disk.
		return refusal{fmt.Errorf("%w; its disk may be full", err)}
	}
	b.drop(s)
	return err
}

func (b *sftpBackend) List(ctx context.Context, dir string) (entries []Entry, err error) {
	err = b.with(ctx, "listing", dir, func(s *session, dir string) error {
		infos, err := s.ReadDir(dir)
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		} else if err != nil {
			return err
		}
		for _, info := range infos {
			entries = append(entries, Entry{info.Name(), info.Size(), info.IsDir()})
		}
		return nil
	})
	return entries, err
}

func (b *sftpBackend) Put(ctx context.Context, name string, data []byte) error {
	return b.with(ctx, "writing", name, func(s *session, name string) error {
		// The name is random because a connection that we have given up may still be writing.
		temp := path.Join(path.Dir(name), atomicfile.TempPrefix+rand.Text())
		err := s.write(temp, data)
		if err == nil {
			err = s.replace(temp, name)
		}
		if err != nil {
			_ = s.Remove(temp) // What a broken connection leaves shows in the next listing.
		}
		return err
	})
}

func (s *session) write(name string, data []byte) error {
	const flags = os.O_WRONLY | os.O_CREATE | os.O_EXCL
	file, err := s.OpenFile(name, flags)
	if errors.Is(err, fs.ErrNotExist) {
		if err = s.MkdirAll(path.Dir(name)); err == nil {
			file, err = s.OpenFile(name, flags)
		}
	}
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if _, can := s.HasExtension("fsync@openssh.com"); can && err == nil {
		err = file.Sync()
	}
	if closed := file.Close(); err == nil {
		err = closed
	}
	return err
}

func (s *session) replace(from, to string) error {
	if _, can := s.HasExtension("posix-rename@openssh.com"); can {
		return s.PosixRename(from, to)
	}
	_ = s.Remove(to) // A plain rename replaces nothing. Usually nothing is there.
	return s.Rename(from, to)
}

func (b *sftpBackend) ReadAt(ctx context.Context, name string, data []byte, offset int64) error {
	return b.with(ctx, "reading", name, func(s *session, name string) error {
		file, err := s.Open(name)
		if err != nil {
			return err
		}
		defer file.Close()
		count, err := file.ReadAt(data, offset)
		if count == len(data) {
			return nil
		} else if err == nil || errors.Is(err, io.EOF) {
			return io.ErrUnexpectedEOF
		}
		return err
	})
}

func (b *sftpBackend) Remove(ctx context.Context, name string) error {
	return b.with(ctx, "removing", name, func(s *session, name string) error {
		if err := s.Remove(name); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	})
}

func (b *sftpBackend) Close() {
	b.mu.Lock()
	s := b.current
	b.mu.Unlock()
	if s != nil {
		b.drop(s)
	}
}
