package event

// RemoteFailed says that backups have stopped reaching the remote, or lag far behind. It is not repeated while that lasts.
type RemoteFailed struct{ Reason string }

// Kind implements Event.
func (RemoteFailed) Kind() Kind       { return "backup_remote_failed" }
func (e RemoteFailed) String() string { return e.Reason }

// RemoteRecovered follows a RemoteFailed.
type RemoteRecovered struct{ URL string }

// Kind implements Event.
func (RemoteRecovered) Kind() Kind       { return "backup_remote_recovered" }
func (e RemoteRecovered) String() string { return e.URL + " has every backup again." }

// RemoteKeyMade says that there is a new key for the remote. It does not hold the key.
type RemoteKeyMade struct{}

// Kind implements Event.
func (RemoteKeyMade) Kind() Kind { return "backup_key_made" }
func (RemoteKeyMade) String() string {
	return `Remote backups have a new key, and cannot be restored without it. Run "mcsteward backup key", and keep what it prints away from this machine.`
}
