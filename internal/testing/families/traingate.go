package families

import "fmt"

// TrainGate returns n trains that share a bridge, and a gate that stops late
// comers and lets them go in order of arrival. It uses channel arrays, urgent
// channels, a committed location, select and functions over a queue.
func TrainGate(n, scale int) ([]byte, error) {
	if err := checkSize("TrainGate", n, maxProcesses, scale); err != nil {
		return nil, err
	}
	return model{
		declaration: fmt.Sprintf(`// Trains queue for a bridge with one track.
const int N = %d;
const int BRAKE = %d; // a train can be stopped for this long after it approaches
const int ARRIVE = %d; // and otherwise is on the bridge by this time
const int START_MIN = %d, START_MAX = %d; // from a halt to the bridge
const int CROSS_MIN = %d, CROSS_MAX = %d;
typedef int[0,N-1] id_t;
chan approach[N], stop[N], leave[N];
urgent chan go[N];`, n, 10*scale, 20*scale, 7*scale, 15*scale, 3*scale, 5*scale),
		templates: []template{train(), gate()},
		system:    "system Train, Gate;",
		queries: []query{{
			"A[] forall (i : id_t) forall (j : id_t) (Train(i).Crossing && Train(j).Crossing) imply i == j",
			"At most one train is on the bridge.",
		}},
	}.xml()
}

func train() template {
	const away, near, stopped, starting, crossing = 0, 1, 2, 3, 4
	return template{
		name:        "Train",
		parameter:   "const id_t me",
		declaration: "clock x;",
		locations: []location{
			away:     {name: "Away", at: cell(0, 0)},
			near:     {name: "Near", invariant: "x <= ARRIVE", at: cell(0, 1)},
			stopped:  {name: "Stopped", at: cell(1, 2)},
			starting: {name: "Starting", invariant: "x <= START_MAX", at: cell(2, 1)},
			crossing: {name: "Crossing", invariant: "x <= CROSS_MAX", at: cell(2, 0)},
		},
		edges: []edge{
			{from: away, to: near, sync: "approach[me]!", update: "x = 0"},
			{from: near, to: crossing, guard: "x >= BRAKE", update: "x = 0"},
			{from: near, to: stopped, guard: "x <= BRAKE", sync: "stop[me]?"},
			{from: stopped, to: starting, sync: "go[me]?", update: "x = 0"},
			{from: starting, to: crossing, guard: "x >= START_MIN", update: "x = 0"},
			{from: crossing, to: away, guard: "x >= CROSS_MIN", sync: "leave[me]!"},
		},
	}
}

func gate() template {
	const free, taken, stopping = 0, 1, 2
	return template{
		name: "Gate",
		declaration: `id_t queue[N];
int[0,N] length;

void push(id_t t)
{
	queue[length] = t;
	length++;
}

// Clears the freed cell, so that equal queues are equal states.
void pop()
{
	int i;
	length--;
	for (i = 0; i < length; i++)
		queue[i] = queue[i + 1];
	queue[length] = 0;
}

id_t first() { return queue[0]; }

id_t last() { return queue[length - 1]; }`,
		locations: []location{
			free:     {name: "Free", at: cell(1, 0)},
			taken:    {name: "Taken", at: cell(1, 1.5)},
			stopping: {name: "Stopping", committed: true, at: cell(1, 2.5)},
		},
		edges: []edge{
			{from: free, to: taken, choice: "t : id_t", guard: "length == 0", sync: "approach[t]?", update: "push(t)"},
			{from: free, to: taken, guard: "length > 0", sync: "go[first()]!", nails: via(cell(0, 0.75))},
			{from: taken, to: stopping, choice: "t : id_t", sync: "approach[t]?", update: "push(t)", nails: via(cell(0.3, 2))},
			{from: stopping, to: taken, sync: "stop[last()]!", nails: via(cell(1.7, 2))},
			{from: taken, to: free, choice: "t : id_t", guard: "t == first()", sync: "leave[t]?", update: "pop()", nails: via(cell(2, 0.75))},
		},
	}
}
