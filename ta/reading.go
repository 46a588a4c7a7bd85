package ta

import (
	"slices"

	"muppa/ta/expr"
)

// A Model is a network with the readings under which it is compared.
type Model struct {
	Network  *Network
	Readings []*Reading
}

// A Reading says how a network runs and what is seen of it besides actions.
type Reading struct {
	// Open makes Process run alone: c! and c? are two actions that need no
	// partner, and urgent channels and priorities do not apply. Otherwise the
	// whole network runs as in UPPAAL.
	Open    bool
	Process ProcessID

	Observations []Observation
	Events       []Event // at most MaxEvents
}

// An Observation is an expression over a state. One that compares clocks is
// true where any of its Cases holds; any other has a Value. With neither, the
// network lacks what it names, which is seen like a fault.
type Observation struct {
	Name  string
	Value *expr.Expr
	Cases []Condition
}

// MaxEvents is the number of events that fit in an [Action].
const MaxEvents = 64

// AnyProcess stands for a part in an event that any process may play.
const AnyProcess ProcessID = -1

// An Event tells moves apart more finely than their channel does. With
// Channels it is a synchronisation on one of them; else From entering Location.
type Event struct {
	Name     string
	Channels []expr.Name
	From, To ProcessID
	Location expr.Name
}

// Equal reports whether two readings are the same.
func (r *Reading) Equal(o *Reading) bool {
	sameObservation := func(a, b Observation) bool {
		return a.Name == b.Name && expr.Equal(a.Value, b.Value) && slices.EqualFunc(a.Cases, b.Cases, Condition.equal)
	}
	sameEvent := func(a, b Event) bool {
		return a.From == b.From && a.To == b.To && a.Location == b.Location && slices.Equal(a.Channels, b.Channels)
	}
	return r == o || r.Open == o.Open && r.Process == o.Process &&
		slices.EqualFunc(r.Observations, o.Observations, sameObservation) && slices.EqualFunc(r.Events, o.Events, sameEvent)
}

// seen returns the locations in which the reading can tell that a process is.
func (r *Reading) seen(p ProcessID) map[expr.Name]bool {
	names := map[expr.Name]bool{}
	for _, e := range r.Events {
		if e.From == p {
			names[e.Location] = true
		}
	}
	for i := range r.Observations {
		for code := range r.Observations[i].code {
			code.Walk(func(e *expr.Expr) {
				if e.Op == expr.At && e.K == int64(p) {
					names[e.Name] = true
				}
			})
		}
	}
	return names
}

// ActionKind is the form of an action.
type ActionKind uint8

// The kinds of action.
const (
	Tau       ActionKind = iota // an edge with no synchronisation
	Handshake                   // a synchronisation, in the closed reading
	Output                      // c!, in the open reading
	Input                       // c?, in the open reading
	Error                       // a step that aborts UPPAAL
)

// An Action is what is seen of a move. Equal actions match, across networks.
type Action struct {
	Kind    ActionKind
	Channel expr.Name
	Events  uint64 // bit i is set if the move raises event i of the reading
}

func (a Action) String() string {
	switch a.Kind {
	case Tau:
		return "tau"
	case Error:
		return "error"
	case Output:
		return a.Channel.Value() + "!"
	case Input:
		return a.Channel.Value() + "?"
	default:
		return a.Channel.Value()
	}
}
