package families

import "fmt"

// Fischer returns Fischer's mutual exclusion protocol for n processes. They
// share one variable and no channel, so every step is internal.
func Fischer(n, scale int) ([]byte, error) {
	return fischer("Fischer", n, scale, lock{
		declaration: "typedef int[1,N] id_t;\nint[0,N] owner; // 0 when nobody has claimed the lock",
		free:        "owner == 0", mine: "owner == me", claim: "owner = me", release: "owner = 0",
	})
}

// ScalarFischer returns the same protocol with a scalar set for the processes, which
// declares that they are interchangeable.
func ScalarFischer(n, scale int) ([]byte, error) {
	return fischer("ScalarFischer", n, scale, lock{
		declaration: "typedef scalar[N] id_t;\nid_t owner;\nbool claimed; // a scalar has no value for nobody",
		free:        "!claimed", mine: "claimed && owner == me", claim: "owner = me, claimed = true", release: "claimed = false",
	})
}

// A lock is how the shared variable is declared, tested and set.
type lock struct{ declaration, free, mine, claim, release string }

func fischer(family string, n, scale int, l lock) ([]byte, error) {
	if err := checkSize(family, n, maxProcesses, scale); err != nil {
		return nil, err
	}
	const idle, request, wait, critical = 0, 1, 2, 3
	process := template{
		name:        "P",
		parameter:   "const id_t me",
		declaration: "clock x;",
		locations: []location{
			idle:     {name: "Idle", at: cell(0, 0)},
			request:  {name: "Request", invariant: "x <= K", at: cell(1, 0)},
			wait:     {name: "Wait", at: cell(1, 1)},
			critical: {name: "Critical", at: cell(0, 1)},
		},
		edges: []edge{
			{from: idle, to: request, guard: l.free, update: "x = 0"},
			{from: request, to: wait, guard: "x <= K", update: l.claim + ", x = 0"},
			{from: wait, to: request, guard: l.free, update: "x = 0", nails: via(cell(1.7, 0.5))},
			{from: wait, to: critical, guard: "x > K && " + l.mine},
			{from: critical, to: idle, update: l.release},
		},
	}
	return model{
		declaration: fmt.Sprintf(`// Fischer's mutual exclusion protocol.
const int N = %d;
const int K = %d; // the longest that a write to owner takes
%s`, n, 2*scale, l.declaration),
		templates: []template{process},
		system:    "system P;",
		queries: []query{{
			"A[] forall (i : id_t) forall (j : id_t) (P(i).Critical && P(j).Critical) imply i == j",
			"At most one process is in its critical section.",
		}},
	}.xml()
}
