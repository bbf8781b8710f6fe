package join

import (
	"regexp"
	"sync"
)

var accountName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z0-9_]{1,16}$`) })

// IsAccountName reports whether a Java Edition account could have name.
// Such a name can stand in any command as it is.
func IsAccountName(name string) bool { return accountName().MatchString(name) }
