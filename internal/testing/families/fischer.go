package families

import "fmt"

// Fischer returns Fischer's mutual exclusion protocol for n processes. They
// share one variable and no channel, so every step is internal.
func Fischer(n, scale int) ([]byte, error) {
	if err := checkSize("Fischer", n, maxProcesses, scale); err != nil {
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
			{from: idle, to: request, guard: "owner == 0", update: "x = 0"},
			{from: request, to: wait, guard: "x <= K", update: "owner = me, x = 0"},
			{from: wait, to: request, guard: "owner == 0", update: "x = 0", nails: via(cell(1.7, 0.5))},
			{from: wait, to: critical, guard: "x > K && owner == me"},
			{from: critical, to: idle, update: "owner = 0"},
		},
	}
	return model{
		declaration: fmt.Sprintf(`// Fischer's mutual exclusion protocol.
const int N = %d;
const int K = %d; // the longest that a write to owner takes
typedef int[1,N] id_t;
int[0,N] owner; // 0 when nobody has claimed the lock`, n, 2*scale),
		templates: []template{process},
		system:    "system P;",
		queries: []query{{
			"A[] forall (i : id_t) forall (j : id_t) (P(i).Critical && P(j).Critical) imply i == j",
			"At most one process is in its critical section.",
		}},
	}.xml()
}
