package diagnose

import "io/fs"

// blockedTest finds read-only files. Windows keeps the other permissions in lists that are not read here.
func blockedTest(string, fs.FileInfo, bool) func(name string, info fs.FileInfo) bool {
	return func(_ string, info fs.FileInfo) bool { return !info.IsDir() && info.Mode()&0o200 == 0 }
}
