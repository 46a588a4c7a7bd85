package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"muppa/internal/testing/oracle/rig"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"muppa": main})
}

// TestScripts runs the command as a process. Besides those of testscript, a script
// has these commands:
//
//	status N ARG...        run muppa, which must exit with status N
//	json FILE PATH VALUE   the JSON in FILE, or in stdout, has VALUE at PATH
//	files DIR NAME...      the folder holds exactly these
//	released DIR           copy the folders that release 0.1.0 wrote to DIR
//
// A file NAME.sketch in a script becomes the model NAME.xml.
func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("..", "..", "testdata", "script"), Setup: setUpScript, RequireExplicitExec: true, RequireUniqueNames: true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": statusCommand, "json": jsonCommand, "files": filesCommand, "released": releasedCommand},
	})
}

func setUpScript(env *testscript.Env) error {
	env.Setenv("GORACE", "atexit_sleep_ms=0")
	return filepath.WalkDir(env.WorkDir, func(path string, _ fs.DirEntry, err error) error {
		stem, isSketch := strings.CutSuffix(path, ".sketch")
		if err != nil || !isSketch {
			return err
		}
		text, err := os.ReadFile(path)
		return errors.Join(err, os.WriteFile(stem+".xml", sketch(string(text)), 0o666), os.Remove(path))
	})
}

// sketch reads paragraphs: the declarations, and then the templates as [rig.Sketch]
// takes them. Each template is a process.
func sketch(text string) []byte {
	paragraphs := strings.Split(strings.TrimSpace(text), "\n\n")
	var processes []string
	for _, template := range paragraphs[1:] {
		processes = append(processes, strings.Fields(template)[0])
	}
	return []byte(rig.Sketch(paragraphs[0], strings.Join(processes, ", "), paragraphs[1:]...))
}

func statusCommand(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	if err, exit := ts.Exec("muppa", args[1:]...), (*exec.ExitError)(nil); errors.As(err, &exit) {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] || strings.Contains(ts.ReadFile("stderr"), "goroutine ") { // a panic has status 2 as well
		ts.Fatalf("exit status %d, want %s and no panic", got, args[0])
	}
}

func jsonCommand(ts *testscript.TestScript, negated bool, args []string) {
	var value, want any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &value))
	ts.Check(json.Unmarshal([]byte(args[2]), &want))
	got, wanted := fmt.Sprintf("%#v", at(ts, value, strings.Split(args[1], "."))), fmt.Sprintf("%#v", want)
	if (got == wanted) == negated {
		ts.Fatalf("%s is %s", args[1], got)
	}
}

// at follows a path of keys and positions. In a list, * stands for each element and
// len for their number.
func at(ts *testscript.TestScript, value any, path []string) any {
	if len(path) == 0 {
		return value
	}
	object, _ := value.(map[string]any)
	if field, found := object[path[0]]; found {
		return at(ts, field, path[1:])
	}
	list, isList := value.([]any)
	switch i, err := strconv.Atoi(path[0]); {
	case err == nil && i < len(list):
		return at(ts, list[i], path[1:])
	case isList && path[0] == "len":
		return float64(len(list))
	case !isList || path[0] != "*":
		ts.Fatalf("there is no %s in %v", path[0], value)
	}
	each := make([]any, len(list))
	for i := range list {
		each[i] = at(ts, list[i], path[1:])
	}
	return each
}

func filesCommand(ts *testscript.TestScript, _ bool, args []string) {
	entries, err := os.ReadDir(ts.MkAbs(args[0]))
	ts.Check(err)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if got := strings.Join(names, " "); got != strings.Join(args[1:], " ") {
		ts.Fatalf("%s holds: %s", args[0], got)
	}
}

// released is absolute, since other tests change the working directory.
var released, _ = filepath.Abs(filepath.Join("..", "..", "testdata", "released"))

func releasedCommand(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.CopyFS(ts.MkAbs(args[0]), os.DirFS(released)))
}
