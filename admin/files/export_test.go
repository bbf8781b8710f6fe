package files

// Shown returns text as Read would show it in a file called name.
func Shown(name, text string) string { return newFinder(name, true).mask(text).text() }

// WrittenBack returns what Write would store for edited, without the checks of path and keys, or the disk.
func WrittenBack(name, stored, edited string) (string, error) {
	return newFinder(name, true).mask(stored).restore(edited)
}
