package event

// BackupMade says that a backup is complete.
type BackupMade struct{ Name string }

// Kind implements Event.
func (BackupMade) Kind() Kind       { return "backup_made" }
func (e BackupMade) String() string { return "The backup " + e.Name + " was made." }

// BackupFailed says that a backup was not made.
type BackupFailed struct{ Reason string }

// Kind implements Event.
func (BackupFailed) Kind() Kind       { return "backup_failed" }
func (e BackupFailed) String() string { return "A backup failed: " + e.Reason }
