package jvm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"syscall"
	"time"

	"github.com/mcsteward/mcsteward/internal/procfs"
)

// socketWait is how long a JVM gets to open its socket.
const socketWait = 10 * time.Second

// isHotSpot rules out OpenJ9, which has a libjvm.so too but writes dump files on SIGQUIT.
func isHotSpot(pid int) bool {
	maps := procfs.Read(pid, "maps")
	return bytes.Contains(maps, []byte("/libjvm.so")) && !bytes.Contains(maps, []byte("/libj9vm"))
}

// root is the JVM's own view of the file system, which differs in a container or under PrivateTmp.
func (vm *VM) root() string { return fmt.Sprintf("/proc/%d/root", vm.pid) }

func (vm *VM) connect(ctx context.Context) (net.Conn, error) {
	status := procfs.ReadStatus(vm.pid, "status")
	if status.InnerPID == 0 {
		return nil, errors.New("the JVM has ended")
	}
	id := strconv.Itoa(status.InnerPID)
	socket := vm.root() + "/tmp/.java_pid" + id
	if conn, err := vm.dial(ctx, socket); err == nil || errors.Is(err, os.ErrPermission) {
		return conn, err
	}
	vm.mu.Lock()
	defer vm.mu.Unlock()
	if conn, err := vm.dial(ctx, socket); err == nil { // Another call has had it opened meanwhile.
		return conn, nil
	} else if errors.Is(err, syscall.EAGAIN) || status.Suspended || ctx.Err() != nil {
		return nil, errors.New("the JVM is not answering")
	}
	// A JVM opens the socket on SIGQUIT if it finds this file. The signal would end any process that does not catch it.
	if vm.refused || !status.Catches(int(syscall.SIGQUIT)) || !isHotSpot(vm.pid) ||
		bytes.Contains(procfs.Read(vm.pid, "cmdline"), []byte("-XX:+DisableAttachMechanism")) {
		return nil, ErrAttachOff
	}
	request := vm.root() + "/tmp/.attach_pid" + id
	_ = os.Remove(request) // One may be left from an earlier process of that id.
	file, err := os.OpenFile(request, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return nil, fmt.Errorf("attaching to the JVM: %w", err)
	}
	defer os.Remove(request)
	if err := errors.Join(file.Close(), vm.handOver(request), syscall.Kill(vm.pid, syscall.SIGQUIT)); err != nil {
		return nil, fmt.Errorf("attaching to the JVM: %w", err)
	}
	// This outlasts ctx, since a JVM that no longer finds the file prints all its threads.
	for deadline := time.Now().Add(socketWait); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if conn, err := vm.dial(context.WithoutCancel(ctx), socket); err == nil {
			return conn, nil
		}
	}
	vm.refused = true
	return nil, ErrAttachOff
}

// dial checks who listens, since anyone can make a socket of that name in /tmp.
func (vm *VM) dial(ctx context.Context, socket string) (net.Conn, error) {
	conn, err := (&net.Dialer{}).DialContext(ctx, "unix", socket)
	if err != nil {
		return nil, err
	}
	var peer *syscall.Ucred
	raw, err := conn.(*net.UnixConn).SyscallConn()
	if err == nil {
		err = raw.Control(func(fd uintptr) { peer, _ = syscall.GetsockoptUcred(int(fd), syscall.SOL_SOCKET, syscall.SO_PEERCRED) })
	}
	if err != nil || peer == nil || int(peer.Pid) != vm.pid {
		return nil, errors.Join(errors.New("another process listens on the JVM's socket"), err, conn.Close())
	}
	return conn, nil
}

// handOver gives a file that root has made to the JVM's user.
func (vm *VM) handOver(path string) error {
	if os.Geteuid() != 0 {
		return nil
	}
	return os.Lchown(path, procfs.ReadStatus(vm.pid, "status").User, -1)
}
