//go:build !unix

package external

import (
	"os"
	"os/exec"
	"strconv"
)

func isolate(*exec.Cmd) {}

// killTree asks Windows to end a program with its children, or else ends it alone.
func killTree(p *os.Process) error {
	if exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(p.Pid)).Run() == nil {
		return nil
	}
	return p.Kill()
}

// killOrphans does nothing: here the number of a process that has ended may be
// another's at once.
func killOrphans(*os.Process) {}
