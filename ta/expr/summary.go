package expr

import "slices"

// A Memory describes the cells that code works on.
type Memory struct {
	Variables int
	Range     func(cell int) Range // of all the values that a variable can have
	Constants []int32

	// Traced, if set, chooses the variables whose values a summary follows through
	// the code.
	Traced func(cell int) bool
}

// A Summary says what code may do in any state. It may claim more than can
// happen, and never less.
type Summary struct {
	Values        Range // of the result
	MayFault      bool
	Uses          Uses
	Reads, Writes []int32 // variables, sorted
	Clocks        []int32 // that may be set, sorted
	Ordered       Sets    // those over which a loop or quantifier may depend on the order of the values

	// Decisive lists the traced cells whose value from before the code may reach a
	// condition, an index, a divisor, a clock, an untraced variable or the result.
	Decisive []int32
	// Sources gives, for each traced cell that may be written, the traced cells whose
	// values from before the code may end up in it.
	Sources map[int64][]int32

	// Incomplete says that the code is too large. Uses, the lists of cells and Sources
	// then mean nothing.
	Incomplete bool
}

// Sets is a set of scalar sets: bit i-1 stands for the set that [Expr.Set] calls i.
type Sets uint64

// MaxSets is the number of scalar sets that fit in [Sets].
const MaxSets = 64

// AllSets has every scalar set.
const AllSets = ^Sets(0)

// SetOf returns the set with that number alone, or none for 0.
func SetOf(number uint8) Sets {
	if number == 0 {
		return 0
	}
	return 1 << (number - 1)
}

// maxSummaryWork bounds the nodes and cells that one summary visits, which calls
// and loops multiply.
const maxSummaryWork = 1 << 20

// Summarise finds out what code may do, by abstract interpretation over intervals
// with every call inlined.
func (m Memory) Summarise(code *Expr) *Summary {
	a := analysis{Memory: m, top: int64(m.Variables), known: map[int64]interval{}, uses: Uses{}}
	if m.Traced != nil {
		a.flow.sources = map[int64][]int32{}
	}
	result := a.eval(code)
	a.decide(result)
	if a.work > maxSummaryWork {
		return &Summary{Values: AnyInt(), MayFault: true, Ordered: AllSets, Incomplete: true}
	}
	values := result.clamp(AnyInt())
	return &Summary{
		Values: Range{int32(values.low), int32(values.high)}, MayFault: a.mayFault, Ordered: a.ordered,
		Reads: slices.Clone(sorted(a.reads)), Writes: slices.Clone(sorted(a.writes)), Clocks: sorted(a.clocks),
		Uses: below(a.uses, a.top), Decisive: a.decisive, Sources: below(a.flow.sources, a.top),
	}
}

// An abstract value stands for all that an expression may yield.
type abstract struct {
	interval
	sources []int32 // the traced cells whose earlier values it may come from, sorted
}

func (v abstract) join(w abstract) abstract {
	return abstract{v.interval.join(w.interval), union(v.sources, w.sources)}
}

// An analysis mirrors a [Machine]: its frames lie at the same addresses.
type analysis struct {
	Memory
	frame, top            int64
	known                 map[int64]interval // of counters, and of parameters that are never written
	work                  int
	ordered               Sets
	decisive              []int32
	reads, writes, clocks []int32
	flow                  flow
	exit                  *exit // of the running function
	conduct
}

// An exit joins what holds at the return statements of a call.
type exit struct {
	flow   flow
	result *abstract
}

func (a *analysis) spend(work int) bool {
	a.work += work
	return a.work <= maxSummaryWork
}

func (a *analysis) faultIf(may bool) { a.mayFault = a.mayFault || may }

// check returns v as a cell with a range takes it.
func (a *analysis) check(v abstract, r Range) abstract {
	a.faultIf(!v.inside(r))
	return abstract{v.clamp(r), v.sources}
}

func (a *analysis) apply(op Op, v, w abstract) abstract {
	result, mayFault := v.apply(op, w.interval)
	if mayFault {
		a.mayFault = true
		a.decide(w)
	}
	return abstract{result, union(v.sources, w.sources)}
}

func (a *analysis) eval(e *Expr) abstract {
	if e == nil || a.flow.dead || !a.spend(1) {
		return abstract{}
	}
	switch e.Op {
	case Const:
		return abstract{interval: exactly(e.K)}
	case Var:
		return a.read(exactly(e.K), AnyInt())
	case Local:
		return a.read(exactly(a.frame+e.K), e.Range)
	case Frame:
		return abstract{interval: exactly(a.frame + e.K)}
	case Load:
		return a.read(a.eval(e.A).interval, AnyInt())
	case Index:
		base, i := a.eval(e.A), a.check(a.test(e.B), e.Range)
		first := int64(e.Range.Low)
		return abstract{interval: interval{base.low + (i.low-first)*e.K, base.high + (i.high-first)*e.K, gcd(base.stride, i.stride*e.K)}}
	case Partial:
		return a.eval(e.A)
	case At:
		return abstract{interval: between(0, 1)}
	case Not:
		return a.apply(Eq, a.eval(e.A), abstract{})
	case Defined:
		mayFault := a.mayFault
		a.test(e.A)
		a.mayFault = mayFault
		return abstract{interval: between(0, 1)}
	case And:
		return a.apply(NotEq, a.branch(e.A, e.B, Number(0)), abstract{})
	case Or:
		return a.apply(NotEq, a.branch(e.A, Number(1), e.B), abstract{})
	case Cond, If:
		return a.branch(e.A, e.B, e.C)
	case SameCells:
		return a.compare(e)
	case Forall, Exists, Sum, Each:
		return a.iterate(e)
	case Store, Modify, Post, Copy, Clear, SetClock:
		return a.assign(e)
	case Call:
		return a.call(e.Func, e.List)
	case Scope:
		return a.enter(a.push(e.K), e.A)
	case Block, While, DoWhile, Return, Assert:
		a.execute(e)
		return abstract{}
	default:
		v := a.eval(e.A)
		v = a.apply(e.Op, v, a.eval(e.B))
		if e.Set != 0 {
			a.decide(v) // a scalar that is reset must not be told from the others
		}
		return v
	}
}

// test evaluates what decides the course of the code.
func (a *analysis) test(e *Expr) abstract {
	v := a.eval(e)
	a.decide(v)
	return abstract{interval: v.interval}
}

func (a *analysis) branch(test, then, otherwise *Expr) abstract {
	switch v := a.test(test); {
	case v.isZero():
		return a.eval(otherwise)
	case !v.mayBeZero():
		return a.eval(then)
	}
	before := a.snapshot()
	v := a.eval(then)
	after := a.flow
	a.flow = before
	v = v.join(a.eval(otherwise))
	a.flow = a.join(a.flow, after)
	return v
}

func (a *analysis) compare(e *Expr) abstract {
	x, y := a.eval(e.A), a.eval(e.B)
	for _, cell := range slices.Concat(a.readCells(x.interval, int(e.K)), a.readCells(y.interval, int(e.K))) {
		a.decide(cell)
	}
	return abstract{interval: between(0, 1)}
}

func (a *analysis) assign(e *Expr) abstract {
	address, v := a.eval(e.A).interval, a.eval(e.B)
	switch e.Op {
	case Clear:
		for i := range e.K {
			a.store(address.plus(i), abstract{})
		}
		return abstract{}
	case Copy:
		a.copy(address, v.interval, e.Cells)
		return abstract{interval: address}
	case SetClock:
		a.faultIf(v.low < 0)
		a.decide(v)
		a.eachCell(address, func(clock int64) {
			a.uses.add(-clock, storing(v.interval))
			a.clocks = append(a.clocks, int32(clock))
		})
		return v
	}
	var old abstract
	if e.Op != Store {
		old = a.read(address, AnyInt())
		v = a.apply(Op(e.K), old, v)
	}
	v = a.check(v, e.Range)
	a.store(address, v)
	if e.Op == Post {
		return old
	}
	return v
}

func (a *analysis) copy(to, from interval, ranges []Range) {
	for i, v := range a.readCells(from, len(ranges)) {
		a.store(to.plus(int64(i)), a.check(v, ranges[i]))
	}
}

func (a *analysis) push(size int64) (frame int64) {
	frame, a.top = a.top, a.top+size
	return frame
}

func (a *analysis) enter(frame int64, body *Expr) abstract {
	outer := a.frame
	a.frame = frame
	v := a.eval(body)
	a.frame, a.top = outer, frame
	return v
}

func (a *analysis) call(f *Func, args []*Expr) abstract {
	frame, addressed := a.push(int64(f.Frame)), map[int64]bool{}
	f.Body.Walk(func(e *Expr) {
		if a.spend(1) && e.Op == Frame {
			addressed[frame+e.K] = true
		}
	})
	cell := frame
	for i, p := range f.Params {
		v := a.eval(args[i])
		if p.ByAddress {
			a.copy(exactly(cell), v.interval, p.Cells)
		} else {
			v = a.check(v, p.Cells[0])
			a.store(exactly(cell), v)
			if !addressed[cell] {
				a.known[cell] = v.interval
				defer delete(a.known, cell)
			}
		}
		cell += int64(len(p.Cells))
	}
	outer, returns, own := a.exit, a.returns, &exit{flow: flow{dead: true}}
	a.exit = own
	a.enter(frame, f.Body)
	a.exit, a.returns, a.flow = outer, returns, a.join(a.flow, own.flow)
	if own.result == nil {
		return abstract{}
	}
	return *own.result
}

// statement analyses code whose value is not used.
func (a *analysis) statement(e *Expr) {
	if !a.accumulate(e) {
		a.eval(e)
	}
}

func (a *analysis) execute(e *Expr) {
	switch e.Op {
	case Block:
		if a.countedLoop(e) {
			return
		}
		for _, statement := range e.List {
			a.statement(statement)
		}
	case While, DoWhile:
		if e.Op == DoWhile {
			a.eval(e.B)
		}
		a.test(e.A)
		a.repeat(func() {
			a.eval(e.B)
			a.test(e.A)
		})
	case Return:
		v := a.check(a.eval(e.A), e.Range)
		if a.exit.result != nil {
			v = v.join(*a.exit.result)
		}
		a.exit.result, a.exit.flow = &v, a.join(a.exit.flow, a.flow)
		a.returns, a.flow = append(a.returns, e.A), flow{dead: true}
	default:
		a.faultIf(a.test(e.A).mayBeZero())
	}
}
