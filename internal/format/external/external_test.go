package external

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"muppa/dedup"
	"muppa/internal/examples"
	"muppa/mutate"
	"muppa/pool"
	"muppa/stbe"
	"muppa/uppaal"
)

const result = "Result of bisimulation check: "

// TestMain makes this binary a checker when MOCK says how it should behave. It
// notes each call in the file MOCK_LOG.
func TestMain(m *testing.M) {
	behaviour, log := os.Getenv("MOCK"), os.Getenv("MOCK_LOG")
	if behaviour == "" {
		os.Exit(m.Run())
	}
	fmt.Fprintln(must(os.OpenFile(log, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)), strings.Join(os.Args[1:], "|"))
	files, status := os.Args[len(os.Args)-2:], 0
	switch behaviour {
	case "honest":
		d, _, _ := pool.Check(context.Background(), files[0], files[1], pool.Scope{ActionsOnly: true}, pool.Work{})
		fmt.Printf("%s\n%s%t\r\nbye", strings.Repeat("noise ", 50_000), result, d.Verdict == stbe.Bisimilar)
	case "flaky":
		if len(calls(log)) < tries {
			panic("not yet")
		}
		fmt.Print(result, true)
	case "parent":
		child := exec.Command(os.Args[0], files...)
		child.Env, child.Stdout = append(os.Environ(), "MOCK=child"), os.Stdout
		fmt.Println(result, true)
		_ = child.Run()
	case "child": // it holds a lock for as long as it lives
		lock := flock.New(log + ".lock")
		_ = lock.Lock()
		_ = os.WriteFile(log+".ready", nil, 0o600)
		time.Sleep(time.Minute)
		_ = lock.Unlock()
	default:
		fmt.Print(behaviour[1:])
		fmt.Fprintln(os.Stderr, "out of luck")
		status = int(behaviour[0] - '0')
	}
	os.Exit(status)
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func calls(log string) []string {
	return strings.Split(strings.TrimSpace(string(must(os.ReadFile(log)))), "\n")
}

func mock(t *testing.T, behaviour string) (c *Checker, log string) {
	log = filepath.Join(t.TempDir(), "log")
	t.Setenv("MOCK", behaviour)
	t.Setenv("MOCK_LOG", log)
	t.Setenv("GORACE", "atexit_sleep_ms=0")
	return must(Find("cmd:"+must(os.Executable()), time.Minute)), log
}

func TestOnlyAnOrderlyEndGivesAVerdict(t *testing.T) {
	for _, c := range []struct {
		behaviour string // an exit status and the output
		want      stbe.Verdict
		calls     int
		reason    string
	}{
		{"0" + result + "true", stbe.Bisimilar, 1, ""},
		{"0INFO " + result + "false\n", stbe.Different, 1, ""},
		{"0bisimilar\nCompared: all", stbe.Bisimilar, 1, ""},
		{"1different\n", stbe.Different, 1, ""},
		{"3undecided: too hard\n", stbe.Undecided, 1, "too hard"},
		{"flaky", stbe.Bisimilar, tries, ""},
		{"1" + result + "true\n", stbe.Undecided, tries, `exit status 1: "out of luck"`},
		{"1" + result + "false\n", stbe.Undecided, tries, "failed 5 times"},
		{"2different\n", stbe.Undecided, tries, "exit status 2"},
		{"0" + result + "truest\nbisimilar\n", stbe.Undecided, tries, "no clear verdict"},
		{"0" + result + "true\n" + result + "false\n", stbe.Undecided, tries, "no clear verdict"},
	} {
		checker, log := mock(t, c.behaviour)
		r := checker.compare(t.Context(), "a", "b")
		if r.Verdict != c.want || len(calls(log)) != c.calls || !strings.Contains(fmt.Sprint(r.Reason), c.reason) {
			t.Errorf("%q: %s after %d calls: %v", c.behaviour, r.Verdict, len(calls(log)), r.Reason)
		}
	}
}

func TestAHangIsKilledWithItsChildren(t *testing.T) {
	checker, log := mock(t, "parent")
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		for _, err := os.Stat(log + ".ready"); err != nil && ctx.Err() == nil; _, err = os.Stat(log + ".ready") {
			time.Sleep(5 * time.Millisecond)
		}
		cancel()
	}()
	if r := checker.compare(ctx, "a", "b"); r.Verdict != stbe.Undecided || !errors.Is(r.Reason, context.Canceled) || len(calls(log)) != 2 {
		t.Errorf("%s after %d calls: %v", r.Verdict, len(calls(log)), r.Reason)
	}
	patience, stop := context.WithTimeout(t.Context(), 20*time.Second)
	defer stop()
	lock := flock.New(log + ".lock")
	if _, err := lock.TryLockContext(patience, 5*time.Millisecond); err != nil {
		t.Error("the child lives on")
	}
	_ = lock.Unlock()

	checker.Timeout = 50 * time.Millisecond
	if r := checker.compare(t.Context(), "a", "b"); r.Verdict != stbe.Undecided || !strings.Contains(r.Reason.Error(), "no answer in 50ms") {
		t.Errorf("%s: %v", r.Verdict, r.Reason)
	}
}

func stationPool(t *testing.T, scope pool.Scope) *pool.Pool {
	model := &pool.Model{Model: must(uppaal.Parse("ca.xml", must(examples.FS.ReadFile("ca.xml"))))}
	return must(model.Mutate(t.Context(), scope, mutate.Options{Operators: []string{"cxl", "cxs", "tmi"}, Sample: 6, Seed: 3}))
}

// agrees prunes a pool with a checker and with muppa's own.
func agrees(t *testing.T, c *Checker, models *pool.Pool) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	checker, release, err := c.Attach(models, stbe.Budget{})
	if err != nil {
		t.Fatal(err)
	}
	got := must(models.Prune(t.Context(), dedup.Options{Strategy: dedup.ParallelTI, Checker: checker}))
	if want := must(models.Prune(t.Context(), dedup.Options{})); !reflect.DeepEqual(got.Records, want.Records) {
		t.Errorf("got %v, want %v", got.Records, want.Records)
	}
	release()
	if len(must(os.ReadDir(temporary))) > 0 {
		t.Error("files are left behind")
	}
}

func TestMutantsInMemory(t *testing.T) {
	checker, _ := mock(t, "honest")
	agrees(t, checker, stationPool(t, pool.Scope{ActionsOnly: true}))
}

func TestTChecker(t *testing.T) {
	checker, err := Find("tchecker", time.Minute)
	if err != nil {
		t.Skip(err)
	}
	agrees(t, checker, stationPool(t, pool.Scope{}))
}

func TestJarAndPathsStayArguments(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it needs a symbolic link")
	}
	_, log := mock(t, "honest")
	dir, names, xml := t.TempDir(), []string{"-a.xml", "$(b); c.xml"}, must(examples.FS.ReadFile("ca.xml"))
	t.Chdir(dir)
	t.Setenv("PATH", dir)
	if err := errors.Join(os.Symlink(must(os.Executable()), "java"), os.WriteFile("-my tool.jar", nil, 0o600),
		os.WriteFile(names[0], xml, 0o600), os.WriteFile(names[1], xml, 0o600)); err != nil {
		t.Fatal(err)
	}
	agrees(t, must(Find("jar:-my tool.jar", time.Minute)), must(pool.Read(t.Context(), names, pool.Scope{}, pool.ReadOptions{})))
	want := strings.Join([]string{"-cp", dir + "/-my tool.jar", "main.Main", dir + "/" + names[0], dir + "/" + names[1]}, "|")
	if got := calls(log); len(got) != 1 || got[0] != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := must(Find("cmd:java check --json", time.Minute)).command; !reflect.DeepEqual(got, []string{dir + "/java", "check", "--json"}) {
		t.Errorf("got %q", got)
	}
}

func TestMissingPrograms(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	for spec, want := range map[string]string{
		"tchecker": `"tck-compare"`, "jar:absent.jar": "absent.jar", "jar:.": `"java"`, "cmd:no such": `"no such"`,
		"cmd: ": "there is no checker", "mutes": "there is no checker",
	} {
		if _, err := Find(spec, time.Minute); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", spec, err)
		}
	}
}
