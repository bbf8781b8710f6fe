package remote

import "github.com/mcsteward/mcsteward/admin/backup/remote/backend"

// Backend gives the tests the files as they lie on the remote.
func (r *Remote) Backend() backend.Backend { return r.backend }

// Wrap lets a test stand between the remote and its backend.
func (r *Remote) Wrap(wrapper backend.Backend) { r.backend = wrapper }
