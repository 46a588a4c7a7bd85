// Package external lets another program decide the pairs of a pool.
//
// The program is started directly, with no shell, once for each pair. Only one
// that ends in good order gives a verdict: after a crash it is tried again, and
// when it takes too long it is killed with all that it has started.
package external

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"muppa/dedup"
	"muppa/internal/format/export"
	"muppa/pool"
	"muppa/stbe"
)

// A Checker is a program that compares two files.
type Checker struct {
	Name    string        // short, for tables and messages
	Timeout time.Duration // of one try

	command  []string // the two files follow
	tchecker bool
}

// Find returns the checker that is written "tchecker", "jar:PATH" or
// "cmd:PROGRAM". It fails if the program is missing.
func Find(spec string, timeout time.Duration) (*Checker, error) {
	c := &Checker{Timeout: timeout, tchecker: spec == "tchecker"}
	var err error
	switch kind, path, _ := strings.Cut(spec, ":"); {
	case c.tchecker:
		c.Name, c.command = spec, []string{"tck-compare", "-r", "strong-timed-bisim"}
	case kind == "jar" && path != "":
		c.Name = filepath.Base(path)
		path, err = classPath(path)
		c.command = []string{"java", "-cp", path, "main.Main"}
	case kind == "cmd" && strings.TrimSpace(path) != "":
		c.command = commandOf(path)
		c.Name = filepath.Base(c.command[0])
	default:
		return nil, fmt.Errorf("there is no checker %q: choose tchecker, jar:PATH or cmd:PROGRAM", spec)
	}
	if err == nil {
		c.command[0], err = exec.LookPath(c.command[0])
	}
	if err != nil {
		return nil, fmt.Errorf("the checker %s cannot be run: %s", spec, strings.TrimPrefix(err.Error(), "exec: "))
	}
	return c, nil
}

func classPath(jar string) (string, error) {
	if _, err := os.Stat(jar); err != nil {
		return "", err
	}
	jar, err := filepath.Abs(jar)
	if strings.ContainsRune(jar, os.PathListSeparator) {
		return "", fmt.Errorf("java would split its path at %q", os.PathListSeparator)
	}
	return jar, err
}

// commandOf reads a text as the name of a program, which may hold blanks, or else
// as a program with its first arguments.
func commandOf(text string) []string {
	if _, err := exec.LookPath(text); err != nil {
		words := strings.Fields(text)
		if _, err := exec.LookPath(words[0]); err == nil {
			return words
		}
	}
	return []string{text}
}

// KeepsScope reports whether the checker compares just what muppa would. Any
// other gets the UPPAAL files, and reads them in its own way.
func (c *Checker) KeepsScope() bool { return c.tchecker }

// Attach returns a checker for the members of a pool. It writes each file that it
// needs once, to a temporary folder that release removes. The budget bounds the
// export of one model.
func (c *Checker) Attach(models *pool.Pool, budget stbe.Budget) (checker dedup.Checker, release func(), err error) {
	dir, err := os.MkdirTemp("", "muppa-checker-")
	if err != nil {
		return nil, nil, err
	}
	files := make([]struct {
		once sync.Once
		path string
		err  error
	}, len(models.Members)-dedup.Base)
	file := func(ctx context.Context, member int) (string, error) {
		f := &files[member-dedup.Base]
		f.once.Do(func() {
			f.path, f.err = c.write(ctx, dir, models, member, budget)
			if f.err == nil {
				f.path, f.err = filepath.Abs(f.path) // which no program takes for an option
			}
		})
		return f.path, f.err
	}
	return func(ctx context.Context, a, b int) stbe.Result {
		first, err := file(ctx, a)
		if err != nil {
			return stbe.Result{Reason: err}
		}
		second, err := file(ctx, b)
		if err != nil {
			return stbe.Result{Reason: err}
		}
		return c.compare(ctx, first, second)
	}, func() { _ = os.RemoveAll(dir) }, nil
}

// write returns the file that the program gets for a member, or for the base.
func (c *Checker) write(ctx context.Context, dir string, models *pool.Pool, member int, budget stbe.Budget) (string, error) {
	m := pool.Member{ID: "base", Model: models.BaseModel}
	if member != dedup.Base {
		m = models.Members[member]
	}
	var content []byte
	var err error
	name := m.ID + ".xml"
	switch {
	case c.tchecker:
		name = strconv.Itoa(member-dedup.Base) + ".tck"
		content, err = export.TChecker(ctx, m.Model, budget)
	case m.Path != "":
		return m.Path, nil
	default:
		content, err = models.Base.Append(nil, m.Edit)
	}
	path := filepath.Join(dir, name)
	if err == nil {
		err = os.WriteFile(path, content, 0o600)
	}
	if err != nil {
		return "", fmt.Errorf("writing %s for %s: %w", m.ID, c.Name, err)
	}
	return path, nil
}
