package stbe

import (
	"context"
	"fmt"
	"strings"

	"muppa/ta"
)

// An Explanation is a witness in the names of the models: one model, the holder,
// can make a timed run after which something holds, and the other cannot.
type Explanation struct {
	Holder  int       `json:"holder"` // 0 for the first model, 1 for the second
	Open    bool      `json:"open"`   // under the open reading
	Steps   []ta.Step `json:"steps"`
	Then    string    `json:"then,omitempty"` // empty if the run alone tells them apart
	Formula string    `json:"formula"`        // the whole witness
}

// explainSteps is the budget for finding the holder's edges.
const explainSteps = 1 << 22

// Explain describes a witness that [Checker.Check] gave for two models.
func (c *Checker) Explain(ctx context.Context, w *Witness, a, b ta.Model) Explanation {
	models := [2]ta.Model{a, b}
	w = c.simplify(ctx, w, models)
	system := c.system(models[w.Holder], w.Reading)
	e := &c.evaluator
	e.begin(ctx, system, explainSteps)
	out := Explanation{Holder: w.Holder, Open: system.Reading().Open, Steps: []ta.Step{}, Formula: w.Formula.Text(system.Reading())}
	p, _ := system.Start()
	var step ta.Step
	f := w.Formula
	for ; f.Operator == After || f.Operator == Can; f = f.Operands[0] {
		if f.Operator == After {
			step.Delay = step.Delay.Plus(f.Delay)
			p.Delay(f.Delay)
			continue
		}
		moves := p.State.Moves()
		for i := range moves {
			if m := &moves[i]; m.Action == f.Action && p.Enables(m) {
				if next := system.Take(p.Clone(), m); onlyChoice(p, moves[i+1:], m) || e.eval(f.Operands[0], next).Holds {
					step, p = system.StepOf(step.Delay, p.State, m), next
					break
				}
			}
		}
		out.Steps, step = append(out.Steps, step), ta.Step{}
	}
	if !step.Delay.IsZero() {
		out.Steps = append(out.Steps, step)
	}
	if f.Operator != True {
		out.Then = f.Text(system.Reading())
	} else if len(out.Steps) == 0 {
		out.Then = "the initial state is legal"
	}
	return out
}

// onlyChoice reports whether none of the other moves could stand for m.
func onlyChoice(p ta.Point, others []ta.Move, m *ta.Move) bool {
	for i := range others {
		if others[i].Action == m.Action && p.Enables(&others[i]) {
			return false
		}
	}
	return true
}

// simplify returns the witness as a plain timed trace, if its main line tells the
// models apart without the negations and side conditions; else w itself.
func (c *Checker) simplify(ctx context.Context, w *Witness, models [2]ta.Model) *Witness {
	plain := &Witness{Formula: w.Formula.MainLine(), Reading: w.Reading}
	var holds [2]bool
	for s, m := range models {
		a, err := c.Ask(ctx, Question{Witness: plain, Steps: explainSteps}, m)
		if holds[s] = a.Holds; err != nil {
			return w
		}
	}
	if holds[left] == holds[right] {
		return w
	}
	if holds[right] {
		plain.Holder = int(right)
	}
	return plain
}

// MainLine returns the sequence of delays and actions at the heart of f: no
// negation, and of each conjunction only the first part that takes a step.
func (f *Formula) MainLine() *Formula {
	switch f.Operator {
	case Not:
		return f.Operands[0].MainLine()
	case And:
		for _, part := range f.Operands {
			for part.Operator == Not {
				part = part.Operands[0]
			}
			if part.Operator != Observed {
				return part.MainLine()
			}
		}
		return f.Operands[0].MainLine()
	case After, Can:
		line := *f
		line.Operands = []*Formula{f.Operands[0].MainLine()}
		return &line
	default:
		return f
	}
}

// Text writes the formula, as in "after 2: can go!: not can tau". A part that
// occurs more than once is written once, after "where".
func (f *Formula) Text(r *ta.Reading) string {
	w := formulaWriter{reading: r, uses: map[*Formula]int{}, numbers: map[*Formula]int{}}
	w.count(f)
	w.body(f)
	for i := 0; i < len(w.shared); i++ {
		fmt.Fprintf(&w, "; where F%d = ", i+1)
		w.body(w.shared[i])
	}
	return w.String()
}

type formulaWriter struct {
	strings.Builder
	reading *ta.Reading
	uses    map[*Formula]int
	numbers map[*Formula]int
	shared  []*Formula
}

func (w *formulaWriter) count(f *Formula) {
	if w.uses[f]++; w.uses[f] == 1 {
		for _, operand := range f.Operands {
			w.count(operand)
		}
	}
}

func (w *formulaWriter) operand(f *Formula) {
	if w.uses[f] == 1 || len(f.Operands) == 0 {
		w.body(f)
		return
	}
	if w.numbers[f] == 0 {
		w.shared = append(w.shared, f)
		w.numbers[f] = len(w.shared)
	}
	fmt.Fprintf(w, "F%d", w.numbers[f])
}

func (w *formulaWriter) body(f *Formula) {
	switch f.Operator {
	case True:
		w.WriteString("true")
	case Observed:
		fmt.Fprintf(w, "[%s] is %s", w.reading.Observations[f.Observation].Name, f.Value)
	case Not:
		w.WriteString("not ")
		w.operand(f.Operands[0])
	case And:
		for i, part := range f.Operands {
			if i > 0 {
				w.WriteString(" and ")
			}
			w.WriteByte('(')
			w.operand(part)
			w.WriteByte(')')
		}
	case After, Can:
		if f.Operator == Can {
			w.WriteString("can " + w.reading.ActionText(f.Action))
		} else if f.Operands[0].Operator == True {
			w.WriteString("can wait " + f.Delay.String())
		} else {
			w.WriteString("after " + f.Delay.String())
		}
		if f.Operands[0].Operator != True {
			w.WriteString(": ")
			w.operand(f.Operands[0])
		}
	}
}
