package families

import "fmt"

// CSMACD returns a bus and n stations that send on it with carrier sense and
// collision detection. The bus reports a collision by broadcast.
func CSMACD(n, scale int) ([]byte, error) {
	if err := checkSize("CSMACD", n, maxProcesses, scale); err != nil {
		return nil, err
	}
	return model{
		declaration: fmt.Sprintf(`// Carrier sense multiple access with collision detection.
const int N = %d;
const int FRAME = %d; // the time to send one frame
const int DELAY = %d; // the time for a signal to reach every station
typedef int[0,N-1] id_t;
chan begin, end, busy;
broadcast chan collision;`, n, 808*scale, 26*scale),
		templates: []template{bus(), station()},
		system:    "system Bus, Station;",
		queries: []query{{
			"A[] (Station(0).Sending && Station(1).Sending) imply Station(0).x < DELAY * 2",
			"A station learns of a collision within one round trip.",
		}},
	}.xml()
}

func bus() template {
	const idle, active, garbled = 0, 1, 2
	return template{
		name:        "Bus",
		declaration: "clock y;",
		locations: []location{
			idle:    {name: "Idle", at: cell(0, 0)},
			active:  {name: "Active", at: cell(2, 0)},
			garbled: {name: "Garbled", invariant: "y < DELAY", at: cell(1, 1)},
		},
		edges: []edge{
			{from: idle, to: active, sync: "begin?", update: "y = 0"},
			{from: active, to: idle, sync: "end?", nails: via(cell(1, -0.6))},
			{from: active, to: active, guard: "y >= DELAY", sync: "busy!", nails: via(cell(2.7, -0.3), cell(2.7, 0.3))},
			{from: active, to: garbled, guard: "y < DELAY", sync: "begin?", update: "y = 0"},
			{from: garbled, to: idle, sync: "collision!"},
		},
	}
}

func station() template {
	const quiet, sending, retrying = 0, 1, 2
	const reset = "x = 0"
	return template{
		name:        "Station",
		parameter:   "const id_t me",
		declaration: "clock x;",
		locations: []location{
			quiet:    {name: "Quiet", at: cell(0, 0)},
			sending:  {name: "Sending", invariant: "x <= FRAME", at: cell(2, 0)},
			retrying: {name: "Retrying", invariant: "x < DELAY * 2", at: cell(1, 1.5)},
		},
		edges: []edge{
			{from: quiet, to: sending, sync: "begin!", update: reset},
			{from: quiet, to: retrying, sync: "busy?", update: reset},
			{from: sending, to: quiet, guard: "x == FRAME", sync: "end!", nails: via(cell(1, -0.6))},
			{from: sending, to: retrying, sync: "collision?", update: reset},
			{from: retrying, to: sending, sync: "begin!", update: reset, nails: via(cell(2, 1.5))},
			{from: retrying, to: retrying, sync: "busy?", update: reset, nails: via(cell(0.3, 1.3), cell(0.3, 1.7))},
			{from: retrying, to: retrying, sync: "collision?", update: reset, nails: via(cell(0.8, 2.3), cell(1.2, 2.3))},
		},
	}
}
