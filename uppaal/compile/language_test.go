package compile_test

import (
	"strings"
	"testing"

	"muppa/ta"
)

const (
	outOfRange = "a value is out of range"
	badIndex   = "an array index is out of range"
)

func TestExpressions(t *testing.T) {
	for e, want := range map[string]string{
		"-five / two":                       "r=-2",
		"-five % two":                       "r=-1",
		"two ** five + (five << two >> 1)":  "r=42",
		"(five & 4 | two) ^ 1":              "r=7",
		"(five <? two) * 10 + (five >? 7)":  "r=27",
		"five == true":                      "r=0",
		"(five && two) + (five || zero)":    "r=2",
		"(five > two) + (two >= five)":      "r=1",
		"five xor two":                      "r=0",
		"zero imply 1 / zero":               "r=1",
		"zero && 1 / zero":                  "r=0",
		"five or 1 / zero":                  "r=1",
		"zero ? 1 / zero : abs(-five)":      "r=5",
		"not five == zero":                  "r=1",
		"sum (i : int[1,4]) i * two":        "r=20",
		"forall (i : int[0,2]) i < five":    "r=1",
		"exists (i : int[0,2]) i == five":   "r=0",
		"forall (i : int[1,0]) zero":        "r=1",
		"five * 100000 / 50000":             "r=10",
		"INT16_MAX + INT8_MIN - UINT8_MAX":  "r=32384",
		"((1 << 31) - five + 4) / 1000000":  "r=2147",
		"-2147483648 / (five * 1000000000)": "r=-3",
		"INT32_MAX + five - INT32_MIN":      "r=4",
		"32766 + two":                       outOfRange,
		"five % zero":                       "division by zero",
		"five << -two":                      "a negative shift count or exponent",
	} {
		// The same whether it is computed by the machine or folded.
		for _, kind := range []string{"int", "const int"} {
			m := model{global: "int r = 99; " + kind + " zero = 0, two = 2, five = 5;", update: "r = " + e}
			if got := m.steps(t); got != want {
				t.Errorf("%s, with %s, gives %s, want %s", e, kind, got, want)
			}
		}
	}
}

func TestDataAndFunctions(t *testing.T) {
	const pair = "typedef struct { int a; int[0,9] b[2]; } S; S s = {1, {2, 3}}; int r; "
	for _, c := range []struct{ global, update, want string }{
		{"int a, b, c;", "a := 1, b = a++ + 1, c = --b, a *= 5, b <<= 2, c -= 3", "a=10 b=4 c=-2"},
		{"int a, b;", "a = b = 3, a ? a = 1 : b = 2", "a=1 b=3"},
		{"bool b; int a;", "b = 2, a = b + true", "b=1 a=2"},
		{"int[-1,1] a = 1;", "a++", outOfRange},
		{"const int N = 100000; int[0,N] a; int32_t b;", "a = N, b = -N", "a=100000 b=-100000"},
		{"uint8_t a;", "a--", outOfRange},
		{"const N 2, M N+1; const t[2] {4, 5}; int a;", "a := M * t[1]", "a=15"},
		{"meta int m; int a;", "m = 2, a = m", "a=2"},
		{"typedef int[2,3] T; int a[T][2]; int i = 3;", "a[i][1] = 1, a[2][0] = 2", "a[2][0]=2 a[3][1]=1"},
		{"typedef int[2,3] T; int a[T];", "a[0] = 1", badIndex},
		{"const int t[2][2] = {{1, 2}, {3, 4}}; int a[2], i = 1;", "a = t[i], i = (a == t[1]) + 5 * (a != t[1])", "a[0]=3 a[1]=4"},
		{"int a[2] = {1, 5}; int[0,3] b[2];", "b = a", outOfRange},
		{"typedef scalar[2] T; T v; int a[T];", "a[v] = sum (i : T) i != v", "a[0]=1"},
		{pair + "S u; const S k = {b: {4, 5}, a: 6};", "u = s, s.b = k.b, r = u == s ? 1 : k.a", "s.b[0]=4 s.b[1]=5 r=6 u.a=1 u.b[0]=2 u.b[1]=3"},
		{pair + "void f(S v, S &w) { v.a = 7; w.b[0] = v.a; }", "f(s, s)", "s.b[0]=7"},
		{pair + "void f(int[0,9] v[2]) { v[0] = 9; r = v[0] + v[1]; }", "f(s.b)", "r=12"},
		{pair + "S f(int a) { S v; v.a = a; return v; }", "s = f(4), r = f(5).a + f(f(6).a).a", "s.a=4 s.b[0]=0 s.b[1]=0 r=11"},
		{pair + "S f(int a) { S v; v.a = a; return v; } const S k = f(4); const int n = f(5).a;", "r = k.a * n", "r=20"},
		{"int a[2]; void add(int &v, const int &by) { v += by; } void twice(int &v) { add(v, 2); add(v, v); }", "twice(a[1])", "a[1]=4"},
		{"int r; void f() { int i; for (i = 0; i < 3; i++) r += i; while (i > 1) i--; do { r *= 10; } while (false); for (j : int[1,2]) r += j * i; }", "f()", "r=33"},
		{"int r; int f() { for (i : int[0,9]) { while (true) { if (i == 0) return 4; else return 5; } } return 6; }", "r = f()", "r=4"},
		{"int r; void f() { for (i : int[0,2]) { int n; const int K = 2; int a[K]; n++; r += n; } }", "f()", "r=3"},
		{"int r; int f(int r) { { int r = 2; } return r; }", "r = f(3)", "r=3"},
		{"int sq(int n) { return n * n; } const int N = sq(2); int a[N];", "a[3] = N", "a[3]=4"},
		{"void f(int[0,1] a) {}", "f(2)", outOfRange},
		{"int[0,1] f() { return 2; }", "f()", outOfRange},
		{"int f() { if (false) return 1; }", "f()", "an assertion fails"},
		{"bool b;", "b += 2", outOfRange},
		{"int r = 5; void f() { int[1,2] i; r = i; }", "f()", "r=0"},
		{"void f() { assert(1 > 2); }", "f()", "an assertion fails"},
		{"clock x, y[2]; int n = 1; void set(clock &c, int to) { c = to; }", "x = 2 * n + 1, y[n] = 0, set(y[0], 7)", "x=3 y[0]=7 y[1]=0"},
		{"clock x; int n = -1;", "x = n", "a clock is set to a negative value"},
	} {
		if got := (model{global: c.global, update: c.update}).steps(t); got != c.want {
			t.Errorf("%s\n%s gives %s, want %s", c.global, c.update, got, c.want)
		}
	}
}

func TestProcessesAndChannels(t *testing.T) {
	for _, c := range []struct {
		model
		want string
	}{
		{model{global: "int i, r; chan c[2][2];", choice: "i : int[0,1], j : int[i,1]", sync: "c[i][j] !", update: "r = i + j"}, "c[0][0]! | c[0][1]! r=1 | c[1][1]! r=2"},
		{model{global: "chan c[2]; int i = 2;", sync: "c[i]?"}, badIndex},
		{model{global: "int a[2], i = 2;", guard: "a[i] == 0"}, badIndex},
		{model{global: "int a[2], i = 2;", guard: "i < 2, a[i] == 0"}, ""},
		{model{global: "int n;", local: "int n = 4; chan own;", sync: "own!", update: "n++"}, "own! P.n=5"},
		{model{params: "const int[1,2] a, bool b", local: "int n;", guard: "b", update: "n = a"}, "P(1,1).n=1 | P(2,1).n=2"},
		{model{params: "int v", update: "v++", system: "Q = P(3); R := P(5); Unused = P(7); system R, Q;"}, "R.v=6 | Q.v=4"},
		{model{
			global: "struct { int a[2]; } s;", params: "int &v, const int by", update: "v += by",
			system: "Q(const int[0,1] i) = P(s.a[i], i + 1); R = Q(1); system Q, R;",
		}, "s.a[0]=1 | s.a[1]=2 | s.a[1]=2"},
		{model{params: "chan &c[2], clock &x", sync: "c[1]?", update: "x = 1", system: "chan d[2][2]; clock z[2]; Q = P(d[1], z[1]); system Q;"}, "d[1][1]? z[1]=1"},
		{model{
			global: "int n; clock z; chan d;", params: "int v; clock x; chan c; const k", guard: "x =< k, v => 0", sync: "c!", update: "v := k",
			beforeTheSystem: "<instantiation>Q := P(n, z, d, 3);</instantiation>", system: "system Q;",
		}, "d! n=3"},
		{model{global: "urgent broadcast chan c;", sync: "c!", system: "system P, Idle;"}, "c"},
		{model{global: "chan c;", sync: "c!", system: "system P, Idle;"}, ""},
		{model{global: "int r;", params: "int k", update: "r = k", system: "A = P(1); B = P(2); C = P(3); system A < B, C;"}, "r=2 | r=3"},
		{model{global: "broadcast chan c[3]; chan priority c[0] < default < c[2];", params: "int[0,2] i", sync: "c[i]!"}, "c[2]"},
		{model{global: "broadcast chan c[3]; chan priority c[0] < default;", params: "int[0,2] i", sync: "c[i]!"}, "c[1] | c[2]"},
		{model{global: "broadcast chan c[3]; chan priority c[1];", params: "int[0,2] i", sync: "c[i]!"}, "c[0] | c[1] | c[2]"},
		{model{global: "broadcast chan c[3]; chan priority c[1] < c[2];", params: "int[0,1] i", sync: "c[i]!"}, "c[0] | c[1]"},
		{model{global: "broadcast chan c[3]; chan priority c[1] < c[2];", params: "int[0,2] i", sync: "c[i]!"}, "c[2]"},
		{model{global: "int[0,1] a[2];", params: "int &b[2]", update: "b[0] = 2", system: "Q = P(a); system Q;"}, outOfRange},
		{model{global: "broadcast chan c[2]; chan priority c[1] < c[0];", params: "int i", sync: "c[i]!", system: "A = P(0); B = P(1); system A < B;"}, "c[0]"},
		{model{global: "int n;", update: "n = 1", invariant: "n == 0"}, ""},
		{model{global: "clock x; int n;", update: "x = 5, n = 1", invariant: "x <= 4"}, ""},
		{model{global: "int n;", guard: " // none", sync: "/* none */", choice: " ", update: "n = 1 // one"}, "n=1"},
	} {
		if got := c.steps(t); got != c.want {
			t.Errorf("%+v\ngives %s, want %s", c.model, got, c.want)
		}
	}
}

func TestClockConditions(t *testing.T) {
	const global = "clock z[3], y; const int K = 2; int n = 3, first; bool yes = true, no; int f() { return n + 1; }"
	for condition, want := range map[string]string{ // x is the first clock
		"x <= 2*K":                         "01234",
		"7-K <= x":                         "56",
		"x == n":                           "3",
		"x > 1 and x < f()":                "23",
		"!(x >= 2)":                        "01",
		"x - y > 1":                        "456",
		"y - x >= n - 2":                   "01",
		"x < y":                            "01",
		"x + 1 <= y + K":                   "0123",
		"-x < -4":                          "56",
		"x - x < 1":                        "0123456",
		"yes imply x < 3":                  "012",
		"no imply x < 3":                   "0123456",
		"x < 3 || no":                      "012",
		"x < 3 imply no":                   "3456",
		"yes && (no || (no || x < 2))":     "01",
		"z[first] > 4":                     "56",
		"z[n - 2] == 2":                    "0123456",
		"forall (i : int[0,2]) z[i] <= 3":  "0123",
		"forall (i : int[0,2]) z[i] > i":   "",
		"forall (y : int[1,2]) x > y":      "3456",
		"not exists (i : int[1,2]) x > i":  "01",
		"x != 3":                           "012456 in a guard",
		"x < 1 or x > 5":                   "06 in a guard",
		"!(x > 1 && x < 5)":                "0156 in a guard",
		"exists (i : int[1,2]) x == 2 * i": "24 in a guard",
	} {
		condition = strings.NewReplacer("exists", "exists", "x", "z[0]").Replace(condition)
		want, notConvex := strings.CutSuffix(want, " in a guard")
		if got := (model{global: global, guard: condition}).enabled(t); got != want {
			t.Errorf("the guard %s holds at %s, want %s", condition, got, want)
		}
		if m := (model{global: global, invariant: condition}); notConvex {
			if p, err := m.compile(); err != nil || p.Unsupported(&ta.Reading{}) == nil {
				t.Errorf("the invariant %s is not refused: %v", condition, err)
			}
		} else if got := m.enabled(t); got != want {
			t.Errorf("the invariant %s holds at %s, want %s", condition, got, want)
		}
	}
}

func BenchmarkSelect(b *testing.B) {
	m := model{global: "int a[64]; clock x; chan c[64];", choice: "i : int[0,63], j : int[0,63]", guard: "i != j && a[i] < x", sync: "c[j]!", update: "a[j] = i, x = 0"}
	for b.Loop() {
		m.program(b)
	}
}
