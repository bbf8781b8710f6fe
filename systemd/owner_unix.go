//go:build unix

package systemd

import (
	"os"
	"os/user"
	"strconv"
	"syscall"
)

// Owner returns the account that owns dir: its name, or its number if it has none.
func Owner(dir string) (string, error) {
	info, err := os.Stat(dir)
	if err != nil {
		return "", err
	}
	id := strconv.FormatUint(uint64(info.Sys().(*syscall.Stat_t).Uid), 10)
	if id == "0" {
		return Root, nil
	}
	if account, err := user.LookupId(id); err == nil {
		return account.Username, nil
	}
	return id, nil
}
