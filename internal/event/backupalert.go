package event

// BackupAlert says that a backup has shown a sharp loss in the server's files, or that stored backups are damaged.
type BackupAlert struct {
	// Problem is one or more sentences.
	Problem string
}

// Kind implements Event.
func (BackupAlert) Kind() Kind       { return "backup_alert" }
func (e BackupAlert) String() string { return e.Problem }
