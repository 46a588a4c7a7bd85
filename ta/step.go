package ta

import (
	"strings"

	"muppa/dbm"
)

// A Step is a part of a timed run, in the model's names: a delay and then an
// action, if there is one.
type Step struct {
	Delay  dbm.Time `json:"delay"`
	Action string   `json:"action,omitempty"`
	Edges  string   `json:"edges,omitempty"` // such as "Train(0): Safe -> Appr, Gate: Free -> Occ"
}

// StepOf describes a move from a state after a delay.
func (s *System) StepOf(delay dbm.Time, from *State, m *Move) Step {
	var parts []string
	for _, p := range m.Processes {
		part := s.net.ProcessName(p) + ": " + from.LocationName(p)
		if m.Target != aborted {
			part += " -> " + s.State(m.Target).LocationName(p)
		}
		parts = append(parts, part)
	}
	if m.Target == aborted {
		parts = append(parts, m.Fault.String())
	}
	return Step{delay, s.reading.ActionText(m.Action), strings.Join(parts, ", ")}
}

// ActionText writes an action with the events that it raises, as in "go{start}".
// It leaves out those that follow from the channel alone.
func (r *Reading) ActionText(a Action) string {
	var events []string
	for i, e := range r.Events {
		if implied := e.Channels != nil && e.From == AnyProcess && e.To == AnyProcess; a.Events&(1<<i) != 0 && !implied {
			events = append(events, e.Name)
		}
	}
	if events == nil {
		return a.String()
	}
	return a.String() + "{" + strings.Join(events, ",") + "}"
}
