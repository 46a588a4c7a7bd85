package compile_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"muppa/ta"
	"muppa/uppaal/compile"
)

func TestIndependentErrorsComeTogetherAndOnce(t *testing.T) {
	_, err := model{
		global: "int count;\nint[0,1] flag = 2;\nint lost = ;\nchan go;", params: "const int[0,3] id", local: "clock timer;\n\tTyp t;",
		guard: "flag && lost && t", sync: "og!", update: "timer = 0,\n  cuont++", invariant: "timer <= ",
	}.compile()
	const want = `m.xml: global declarations, line 3, column 12: expected an expression, found ";"
    int lost = ;
               ^
m.xml: global declarations, line 2, column 17: 2 is outside the range from 0 to 1
    int[0,1] flag = 2;
                    ^
m.xml: template P, declarations, line 2, column 2: "Typ" is not declared
     Typ t;
     ^
m.xml: template P, edge 1 (A -> B), synchronisation, line 1, column 1: "og" is not declared
    og!
    ^
m.xml: template P, edge 1 (A -> B), assignment, line 2, column 3: "cuont" is not declared; did you mean "count"?
      cuont++
      ^
m.xml: template P, location B, invariant, line 1, column 9: expected an expression, but the text ends here
    timer <=
            ^`
	if _, ok := errors.AsType[*compile.Error](err); !ok || err.Error() != want {
		t.Errorf("got\n%v", err)
	}
}

func TestErrorsAreShort(t *testing.T) {
	var many strings.Builder
	for i := range 100 {
		fmt.Fprintf(&many, "int a%d = missing; ", i)
	}
	_, err := model{global: many.String()}.compile()
	if got := fmt.Sprint(err); strings.Count(got, "is not declared") != 20 || len(got) > 20*300 {
		t.Errorf("got\n%s", got)
	}
}

func TestErrors(t *testing.T) {
	const scalars = "typedef scalar[2] T; T s; int n; "
	for want, models := range map[string][]model{
		"is declared twice":                      {{global: "int a; bool a;"}, {params: "bool a", local: "int a;"}, {global: "chan c;", system: "chan c; system P;"}},
		"is not declared":                        {{global: "int f() { return f(); }"}, {guard: "late", system: "int late; system P;"}},
		"is not a constant":                      {{global: "int n = 1; int a[n];"}, {global: "int n; int f() { return n; }", choice: "i : int[0,f()]"}},
		"must not change a variable":             {{global: "int n;", guard: "n = 1"}, {global: "int n; bool f(int &a) { a++; return true; }", invariant: "f(n)"}},
		"cannot be assigned":                     {{global: "const int N = 1;", update: "N++"}, {choice: "i : bool", update: "i = 1"}, {global: "const int t[1] = {1}; void f(int &a) { a = 0; }", update: "f(t[0])"}},
		"a clock can only be set with =":         {{global: "clock x;", update: "x += 1"}},
		"a scalar":                               {{global: scalars, update: "n = s"}, {global: scalars, guard: "s < s"}, {global: scalars, update: "s++"}},
		"expected a channel":                     {{global: "int c;", sync: "c!"}, {global: "chan c[2];", sync: "c?"}},
		"expected a number, found":               {{global: "chan c;", guard: "c"}, {global: "void f() {}", guard: "f()"}},
		"of the same shape":                      {{global: "int a[2], b[3];", update: "a = b"}},
		"cannot take 1 values":                   {{global: "int a[2] = {1};"}},
		`no field "cout"; did you mean "count"`:  {{global: "struct { int count; } s;", guard: "s.cout"}},
		"takes 1 arguments, not 0":               {{global: "void f(int a) {}", update: "f()"}},
		"a function cannot return":               {{global: "chan f() { return 0; }", sync: "f()!"}, {global: "clock f() { return 0; }"}},
		"expected a variable that is":            {{global: "void f(clock &x) {}", update: "f(1)"}, {params: "int &v", system: "Q = P(1); system Q;"}},
		"cannot be passed for a plain one":       {{params: "chan &c", system: "broadcast chan b; Q = P(b); system Q;"}},
		"must be a value parameter with a range": {{params: "int v"}},
		"needs 1 arguments":                      {{params: "int v", system: "Q = P(); system Q;"}},
		"is listed twice":                        {{system: "system P, P;"}},
		`did you mean "Idle"`:                    {{system: "system Idel;"}},
		"no process is listed":                   {{system: "// none"}},
		"it has no initial location":             {{beforeTheSystem: "<template><name>T</name><location id='a'/></template>", system: "system T;"}},
	} {
		for _, m := range models {
			if _, err := m.compile(); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%+v\ngives %v, want %s", m, err, want)
			}
		}
	}
}

func TestLimits(t *testing.T) {
	edges := func(n int, guard string) string {
		return strings.Repeat(`<transition><source ref="a"/><target ref="a"/><label kind="select">i : int[1,1000]</label>
			<label kind="guard">`+guard+`</label></transition>`, n)
	}
	for want, m := range map[string]model{
		"262144 cells in an array":        {global: "int a[1000][1000];"},
		"262144 cells in a struct":        {global: "struct { int a[200000], b[200000]; } s;"},
		"262144 cells of local variables": {global: "void f() { int a[200000], b[200000]; }"},
		"262144 cells of variables":       {global: "int n[10], a[262140], b[262140];"},
		"64 arrays and structs":           {global: "int a" + strings.Repeat("[1]", 65) + ";"},
		"262144 channels":                 {global: "chan n[10], a[262140];"},
		"262144 clocks":                   {global: "clock n[10], a[262140];"},
		"16384 processes":                 {params: "int[0,999] a, int[0,INT32_MAX] b"},
		"65536 combinations in a select":  {choice: "i : int[0,999], j : int[0,999]"},
		"65536 terms in an expanded":      {global: "clock x;", guard: "forall (i : int[0,20]) x != i"},
		"131072 values for the selects":   {global: "clock x;", guard: "exists (i : int32_t) x == 1"},
		"1073741824":                      {global: "clock x;", guard: "x < INT32_MAX"},
		"16777216 cells of constants and": {params: "int[0,99] i", local: "void f() { int a[200000]; }"},
		"8388608 terms of code":           {insideTemplate: edges(100, strings.Repeat("i+", 99)+"i")},
		"2097152 locations and edges":     {insideTemplate: edges(2100, "")},
	} {
		if _, err := m.compile(); err == nil || strings.Count(err.Error(), "the limit of") != 1 || !strings.Contains(err.Error(), "the limit of "+want) {
			t.Errorf("got %.300v, want the limit of %s", err, want)
		}
	}
}

func TestUnsupportedFeaturesAreNamed(t *testing.T) {
	for _, c := range []struct {
		model
		reason compile.Reason
		want   string
	}{
		{model{local: "clock x;", invariant: "x' == 0"}, compile.Outside, "location B, invariant, line 1, column 1: a clock rate or stopwatch"},
		{model{global: "double d;", update: "d = 1"}, compile.Outside, "edge 1 (A -> B), assignment, line 1, column 1: floating point"},
		{model{global: "clock x;", guard: "x < 0.5"}, compile.Outside, "floating point"},
		{model{params: "double d[2]", guard: "d[0] > 1", system: "double e[2]; Q = P(e); system Q;"}, compile.Outside, "guard, line 1, column 1: floating point"},
		{model{params: "int k", system: "Q = P(0.5); system Q;"}, compile.Outside, "floating point"},
		{model{global: "int n; void f() { n = fint(random(3)); } void g() { f(); }", update: "g()"}, compile.Outside, "floating point (fint), in f(), is outside"},
		{model{global: "hybrid clock h;", guard: "h > 1"}, compile.Outside, "a hybrid clock"},
		{model{global: "clock x = 5;", guard: "x > 1"}, compile.Outside, "a clock with an initial value"},
		{model{global: "clock x;", guard: "2 * x > 1"}, compile.Outside, "reading a clock as a number"},
		{model{global: "clock x; int n;", update: "n = x > 1 ? 1 : 0"}, compile.Outside, "reading a clock as a number"},
		{model{insideTemplate: "<branchpoint id='c'/>"}, compile.Outside, "a branchpoint"},
		{model{global: "dynamic Child();", update: "spawn Child()"}, compile.Outside, "a dynamic template (spawn)"},
		{model{global: `import "lib" { g = int f(); };`, guard: "g() > 0"}, compile.Outside, "an external function"},
		{model{beforeTheSystem: "<lsc><name>Chart</name></lsc>", system: "C = Chart(); system P;"}, compile.Outside, "a live sequence chart"},
		{model{update: "cost += 1"}, compile.Outside, "a cost"},
		{model{global: "chan c;", system: "system P; IO P { c! }"}, compile.Outside, "ECDAR"},
		{model{global: "chan c;", sync: "c"}, compile.Outside, "without ! or ?"},
		{model{global: "int n; after_update { n = 0 }"}, compile.Outside, "after_update"},
		{model{global: "void __ON_CONSTRUCT__() {}"}, compile.Outside, "__ON_CONSTRUCT__"},
		{model{global: "urgent chan c; clock x;", guard: "x > 1", sync: "c?"}, compile.Undefined, "a clock guard on an urgent channel"},
		{model{global: "int[1,2] turn;", update: "turn = 1"}, compile.Undefined, "turn (a variable with no initialiser whose range lacks 0) has no"},
		{model{global: "clock x, y;", update: "x = y"}, compile.Undefined, "setting a clock to another clock"},
		{model{global: "clock x;", invariant: "x < 1 || x > 2"}, compile.Undefined, "an invariant that is not convex"},
		{model{global: "struct { chan c; } s; chan priority s.c;"}, compile.Undefined, "a channel inside a struct"},
		{model{global: "int[0,1] n; void f(int &a) { a = 2; }", update: "f(n)"}, compile.Undefined, "a reference with another range"},
		{model{params: "urgent chan &c", sync: "c?", system: "chan d; Q = P(d); system Q;"}, compile.Undefined, "a plain channel used through"},
		{model{params: "broadcast chan &c", sync: "c!", system: "chan d; Q = P(d); system Q;"}, compile.Undefined, "a plain channel used through"},
		{model{global: "clock x[1025];"}, compile.TooLarge, "limit of 1024 clocks"},
		{model{params: "int[0,4096] i"}, compile.TooLarge, "limit of 4096 processes"},
	} {
		p, err := c.compile()
		if err == nil {
			err = p.Unsupported(&ta.Reading{})
		}
		if u, ok := errors.AsType[*compile.Unsupported](err); !ok || p == nil || u.Reason != c.reason || u.Use.File != "m.xml" || !strings.Contains(u.Error(), c.want) {
			t.Errorf("%+v\ngives %v, want %s", c.model, err, c.want)
		}
	}
}

func TestWhatDoesNotRunIsNotRefused(t *testing.T) {
	for _, m := range []model{
		{global: "double d = 0.5; hybrid clock h; int[1,2] turn; void f() { d = sin(d); } dynamic Child();"},
		{params: "const double rate", system: "Q = P(0.5); system Q;"},
		{guard: "nonsense(", system: "system Idle;"},
		{beforeTheSystem: "<template><name>Unfinished</name><location id='a'/></template>"},
	} {
		m.program(t)
	}
	p, err := model{local: "clock x;", invariant: "x' == 0", system: "system P, Idle;"}.compile()
	if err != nil || p.Unsupported(&ta.Reading{Open: true, Process: 1}) != nil || p.Unsupported(&ta.Reading{Open: true}) == nil {
		t.Errorf("a stopwatch should count only where its process runs: %v", err)
	}
}
