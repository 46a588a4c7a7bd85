package stbe

import (
	"cmp"
	"context"
	"hash/maphash"
	"slices"
	"unsafe"

	"muppa/dbm"
	"muppa/internal/engine/explore"
	"muppa/internal/engine/store"
	"muppa/ta"
)

// An Answer is what a model says to a witness. Models with different answers are
// not bisimilar.
type Answer struct {
	Holds bool
	// Detail, if asked for, digests what is enabled and observed wherever the
	// evaluation ends. It lets one witness tell many models apart. It can be
	// compared within one process only.
	Detail uint64
}

// A Question is a witness to put to many models.
type Question struct {
	Witness  *Witness
	Detailed bool
	Steps    int // the budget of one evaluation
}

// Ask evaluates a witness on a model, on concrete states.
func (c *Checker) Ask(ctx context.Context, q Question, m ta.Model) (Answer, error) {
	return c.evaluator.answer(ctx, q, c.system(m, q.Witness.Reading), nil)
}

// AskOrigin evaluates a witness on the origin of a model, and writes a transcript for
// [Checker.Answers].
func (c *Checker) AskOrigin(ctx context.Context, q Question, m ta.Model, t *Transcript) (Answer, error) {
	origin := c.system(m, q.Witness.Reading).Origin()
	t.reset(origin)
	return c.evaluator.answer(ctx, q, origin, t)
}

// An evaluator evaluates formulas on concrete states, with no zones.
type evaluator struct {
	ctx        context.Context
	system     *ta.System
	transcript *Transcript
	detailed   bool
	steps      int // that are left
	unpolled   int
	memory     int // bytes that the system may take
	err        error

	clocks   []dbm.Time // a stack of valuations
	digests  []uint64   // a stack of sets
	branches int        // choices on the current path; without one, no state is met twice
	memo     map[situation]Answer
}

type situation struct {
	formula *Formula
	state   ta.StateID
	clocks  string
}

// maxMemo bounds the bytes that remembered answers take.
const maxMemo = 64 << 20

func (e *evaluator) begin(ctx context.Context, system *ta.System, steps int) {
	e.ctx, e.system, e.steps, e.transcript, e.detailed, e.err = ctx, system, steps, nil, false, nil
	if len(e.memo) > 0 {
		e.memo = nil
	}
}

func (e *evaluator) answer(ctx context.Context, q Question, system *ta.System, t *Transcript) (Answer, error) {
	e.begin(ctx, system, q.Steps)
	e.transcript, e.detailed = t, q.Detailed
	start, legal := system.Start()
	if t != nil {
		t.footprint.Visit(start.State)
	}
	var a Answer
	if legal {
		a = e.eval(q.Witness.Formula, start)
	}
	return a, cmp.Or(e.err, system.Err())
}

// copyOf returns p with its clocks on the stack, which the caller pops.
func (e *evaluator) copyOf(p ta.Point) ta.Point {
	top := len(e.clocks)
	e.clocks = append(e.clocks, p.Clocks...)
	return ta.Point{State: p.State, Clocks: e.clocks[top:len(e.clocks):len(e.clocks)]}
}

// spend charges one step and reports whether to go on.
func (e *evaluator) spend() bool {
	if e.steps--; e.steps < 0 {
		e.err = ErrStates
	} else if e.unpolled++; e.unpolled > pollEvery && e.err == nil {
		if e.unpolled, e.err = 0, context.Cause(e.ctx); e.err == nil && e.system.TotalBytes() > cmp.Or(e.memory, explore.DefaultMemory) {
			e.err = ErrMemory
		}
	}
	return e.err == nil
}

// pollEvery is the steps and moves between two looks at the context and the memory.
const pollEvery = 4096

func (e *evaluator) moves(p ta.Point) []ta.Move {
	moves := p.State.Moves()
	e.unpolled += len(moves)
	return moves
}

func (e *evaluator) eval(f *Formula, p ta.Point) Answer {
	if !e.spend() {
		return Answer{}
	} else if e.transcript != nil {
		e.transcript.note(f, p)
	}
	switch f.Operator {
	case Not:
		a := e.eval(f.Operands[0], p)
		return Answer{!a.Holds, a.Detail}
	case And:
		return e.all(f.Operands, p)
	case After:
		var a Answer
		top := len(e.clocks)
		if later := e.copyOf(p); later.Delay(f.Delay) {
			a = e.eval(f.Operands[0], later)
		}
		e.clocks = e.clocks[:top]
		return a
	case Can:
		return e.remembered(f, p)
	case Observed:
		return Answer{p.Observe(f.Observation) == f.Value, e.probe(p)}
	default:
		return Answer{true, e.probe(p)}
	}
}

func (e *evaluator) all(operands []*Formula, p ta.Point) Answer {
	e.branches++
	result := Answer{Holds: true}
	for i := 0; i < len(operands) && result.Holds; i++ {
		a := e.eval(operands[i], p)
		result = Answer{a.Holds, store.Mix(result.Detail, a.Detail)}
	}
	e.branches--
	return result
}

func (e *evaluator) remembered(f *Formula, p ta.Point) Answer {
	if e.branches == 0 {
		return e.can(f, p)
	}
	key := situation{f, p.State.ID, bytesOf(p.Clocks)}
	a, known := e.memo[key]
	if !known {
		a = e.can(f, p)
		const perEntry = 64
		if e.memo == nil || len(e.memo)*(len(key.clocks)+perEntry) > maxMemo {
			e.memo = map[situation]Answer{}
		}
		key.clocks = string([]byte(key.clocks))
		e.memo[key] = a
	}
	return a
}

// bytesOf views some numbers as a string, for as long as they do not change.
func bytesOf[T dbm.Time | untimedStep](v []T) string {
	return unsafe.String((*byte)(unsafe.Pointer(&v[0])), len(v)*int(unsafe.Sizeof(v[0])))
}

func (e *evaluator) can(f *Formula, p ta.Point) Answer {
	if e.transcript != nil {
		e.transcript.footprint.Ask(p.State, f.Action)
	}
	var result Answer
	moves, set, top, branches := e.moves(p), len(e.digests), len(e.clocks), e.branches
	matches := func(m *ta.Move) bool { return m.Action == f.Action && p.Enables(m) }
	for i := 0; i < len(moves) && (e.detailed || !result.Holds); i++ {
		if !matches(&moves[i]) {
			continue
		}
		for j := i + 1; j < len(moves) && e.branches == branches; j++ {
			if matches(&moves[j]) {
				e.branches++
			}
		}
		next := e.system.Take(e.copyOf(p), &moves[i])
		if e.transcript != nil {
			e.transcript.footprint.Visit(next.State)
		}
		a := e.eval(f.Operands[0], next)
		if e.clocks = e.clocks[:top]; a.Holds {
			result.Holds, a.Detail = true, ^a.Detail
		}
		e.digests = append(e.digests, a.Detail)
	}
	e.branches = branches
	if digest := e.popSet(set); e.detailed {
		result.Detail = digest
	}
	return result
}

// probe digests the enabled actions and the discrete observations of a state.
func (e *evaluator) probe(p ta.Point) uint64 {
	if !e.detailed {
		return 0
	}
	if e.transcript != nil {
		e.transcript.footprint.AskAll(p.State)
	}
	set, moves := len(e.digests), e.moves(p)
	for i := range moves {
		if m := &moves[i]; p.Enables(m) {
			e.digests = append(e.digests, digestOf(m.Action))
		}
	}
	digest := e.popSet(set)
	for i := range e.system.Reading().Observations {
		digest = store.Mix(digest, uint64(p.Observe(i).Number))
	}
	return digest
}

var seed = maphash.MakeSeed()

func digestOf(a ta.Action) uint64 {
	digest := store.Mix(uint64(a.Kind), a.Events)
	if a.Kind == ta.Tau || a.Kind == ta.Error {
		return digest
	}
	return digest ^ maphash.String(seed, a.Channel.Value())
}

// popSet digests the top of the stack as a set, so that neither the order nor the
// number of equal moves plays a part.
func (e *evaluator) popSet(start int) (digest uint64) {
	set := e.digests[start:]
	slices.Sort(set)
	for _, d := range slices.Compact(set) {
		digest = store.Mix(digest, d)
	}
	e.digests = e.digests[:start]
	return digest
}
