package systemd

import "errors"

// Owner fails, since there is no systemd here.
func Owner(string) (string, error) { return "", errors.New("a systemd service needs Linux") }
