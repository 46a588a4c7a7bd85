//go:build unix

package external

import (
	"os"
	"os/exec"
	"syscall"
)

// isolate gives a program a process group of its own, which its children join.
func isolate(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

func killTree(p *os.Process) error { return syscall.Kill(-p.Pid, syscall.SIGKILL) }

// killOrphans kills the children that a program has left behind, if any.
func killOrphans(p *os.Process) { _ = killTree(p) }
