package expr

import (
	"cmp"
	"math"
	"slices"
)

// Uses says how code may use each variable, by its address, and each clock, by its
// number negated.
type Uses map[int64]use

// A use is a way of using a cell that commutes with itself, unless it is exclusive.
type use struct {
	kind  useKind
	value int64 // that is stored; or the operation that accumulates
}

type useKind uint8

const (
	reads useKind = iota
	stores
	accumulates
	exclusive
)

func storing(v interval) use {
	if v.exact() {
		return use{stores, v.low}
	}
	return use{kind: exclusive}
}

func (u Uses) add(cell int64, how use) {
	if old, used := u[cell]; used && old != how {
		how = use{kind: exclusive}
	}
	u[cell] = how
}

// Add adds the uses of other code.
func (u Uses) Add(other Uses) {
	for cell, how := range other {
		u.add(cell, how)
	}
}

// Commutes reports whether two pieces of code with these uses have the same effect
// in either order, and fault in both orders or in neither.
func (u Uses) Commutes(other Uses) bool {
	for cell, how := range other {
		if own, used := u[cell]; used && (own != how || how.kind == exclusive) {
			return false
		}
	}
	return true
}

func (u Uses) writesBelow(first int64) bool {
	for cell, how := range u {
		if cell < first && how.kind != reads {
			return true
		}
	}
	return false
}

// conduct is what a piece of code has been found to do.
type conduct struct {
	uses     Uses
	mayFault bool
	returns  []*Expr // the results of its own return statements
}

// watch runs a part of the analysis and returns its conduct alone.
func (a *analysis) watch(part func()) conduct {
	outer := a.conduct
	a.conduct = conduct{uses: Uses{}}
	part()
	own := a.conduct
	a.spend(len(own.uses))
	outer.uses.Add(own.uses)
	a.conduct = conduct{outer.uses, outer.mayFault || own.mayFault, append(outer.returns, own.returns...)}
	return own
}

// maxUnrolled is the longest loop whose rounds are followed one by one, so that it
// can be seen to overwrite all of a traced array.
const maxUnrolled = 64

func (a *analysis) iterate(e *Expr) abstract {
	counter, result := a.frame+e.K, abstract{interval: between(0, 1)}
	defer delete(a.known, counter)
	a.store(exactly(counter), abstract{})
	if e.Op == Each && (e.Set != 0 || a.Traced != nil && e.Range.Size() <= maxUnrolled) {
		a.unroll(e, counter)
		return result
	}
	a.known[counter] = e.Range.interval()
	body := a.watch(func() {
		a.repeat(func() {
			if e.Op != Sum {
				a.test(e.A)
				return
			}
			result = a.eval(e.A)
			result.interval, _ = result.apply(Mul, exactly(min(int64(max(0, e.Range.Size())), math.MaxInt32)))
			result.interval = between(result.low, result.high)
		})
	})
	// Only a sum goes on to the last value, and so meets every fault in any order.
	if body.uses.writesBelow(counter) || body.mayFault && e.Op != Sum {
		a.ordered |= SetOf(e.Set)
	}
	return result
}

// unroll analyses each round of a loop, and notes if their order may matter. The
// cells from the counter on belong to one round, since each is set where it is declared.
func (a *analysis) unroll(e *Expr, counter int64) {
	earlier, commute := Uses{}, true
	all := a.watch(func() {
		for i := int64(e.Range.Low); i <= int64(e.Range.High) && a.spend(1); i++ {
			a.known[counter] = exactly(i)
			before := a.snapshot()
			round := below(a.watch(func() { a.statement(e.A) }).uses, counter)
			commute = commute && earlier.Commutes(round)
			earlier.Add(round)
			if a.flow.dead {
				a.flow = before // in another order, the other rounds come first
			}
		}
	})
	if len(all.returns) > 0 {
		// A search may stop early if it has nothing to show but one fixed result.
		differs := func(r *Expr) bool { return r != nil && !r.IsConst() || !Equal(r, all.returns[0]) }
		commute = !all.mayFault && !earlier.writesBelow(counter) && !slices.ContainsFunc(all.returns, differs)
	}
	if !commute {
		a.ordered |= SetOf(e.Set)
	}
}

// accumulate analyses a statement that only folds an operand into a cell by a
// commutative operation, such as n++ or m = m >? e. It reports whether it was one.
func (a *analysis) accumulate(statement *Expr) bool {
	if a.Traced != nil || a.flow.dead {
		return false
	}
	store, op, operand := accumulation(statement)
	if operand == nil || !store.Range.Contains(0) { // a local starts at 0, whatever its range
		return false
	}
	address := a.eval(store.A).interval
	var v abstract
	own := a.watch(func() { v = a.eval(operand) })
	result, _ := store.Range.interval().apply(op, v.interval)
	how, safe := use{accumulates, int64(op)}, true
	switch op {
	case Add, Sub:
		// Steps in one direction leave the range in every order or in none.
		direction, unwrapped := (v.low < 0) != (op == Sub), result != AnyInt().interval()
		how.value, safe = -1-Truth(direction), store.Range == AnyInt() || unwrapped && (v.low >= 0 || v.high <= 0)
	case Min, Max:
		a.faultIf(!v.inside(store.Range)) // as an argument, it is checked even where it loses
	case And, Or:
		result, safe = between(0, 1), !own.mayFault && store.Range.High == 1
	case BitAnd, BitOr:
		result, safe = store.Range.interval(), v.inside(Range{0, 1}) && store.Range == Range{0, 1}
		a.faultIf(!safe)
	}
	if !safe || own.uses.writesBelow(a.top) {
		how = use{kind: exclusive}
	}
	a.faultIf(!result.inside(store.Range))
	a.eachCell(address, func(cell int64) {
		a.uses.add(cell, how)
		a.note(&a.reads, cell)
		a.note(&a.writes, cell)
	})
	return true
}

// accumulation finds the assignment, operation and operand of such a statement.
func accumulation(e *Expr) (store *Expr, op Op, operand *Expr) {
	var x, y *Expr
	switch {
	case e == nil:
	case e.Op == Modify || e.Op == Post:
		if slices.Contains([]Op{Add, Sub, BitAnd, BitOr}, Op(e.K)) {
			return e, Op(e.K), e.B
		}
	case e.Op == If && e.C == nil && single(e.B).Op == Store:
		store = single(e.B)
		op, x, y = extremum(e.A, store.B, store.content())
	case e.Op == Store && e.B.Op == Cond:
		store = e
		op, x, y = extremum(e.B.A, e.B.B, e.B.C)
	case e.Op == Store && e.B.Op == Call:
		op = e.B.Func.extremum(e.Range)
		if op != Const {
			store, x, y = e, e.B.List[0], e.B.List[1]
		}
	case e.Op == Store && slices.Contains([]Op{Add, Sub, Min, Max, And, Or}, e.B.Op):
		store, op, x, y = e, e.B.Op, e.B.A, e.B.B
	}
	switch {
	case x == nil || !isPlain(store.A):
	case Equal(x, store.content()):
		return store, op, y
	case Equal(y, store.content()) && op != Sub:
		return store, op, x
	}
	return nil, Const, nil
}

// content returns the code that reads the cell which an assignment sets.
func (e *Expr) content() *Expr { return Content(e.A, e.Range) }

// single returns the statement that blocks hold, if they hold just one.
func single(e *Expr) *Expr {
	for e.Op == Block && len(e.List) == 1 {
		e = e.List[0]
	}
	return e
}

// isPlain reports whether code plainly changes nothing.
func isPlain(code *Expr) bool {
	plain := true
	code.Walk(func(e *Expr) { plain = plain && e.Op < Store })
	return plain
}

// Content returns the code that reads the cell at an address, whose type has the
// given range.
func Content(address *Expr, r Range) *Expr {
	switch address.Op {
	case Frame: // a local with no initialiser is 0
		return &Expr{Op: Local, K: address.K, Range: Range{min(r.Low, 0), max(r.High, 0)}}
	case Const:
		return &Expr{Op: Var, K: address.K}
	default:
		return &Expr{Op: Load, A: address}
	}
}

// extremum recognises test ? x : y as the larger or smaller of x and y.
func extremum(test, x, y *Expr) (Op, *Expr, *Expr) {
	if test.Op == Not {
		return extremum(test.A, y, x)
	}
	switch {
	case test.Op != Less && test.Op != LessEq || !isPlain(test):
	case Equal(test.A, x) && Equal(test.B, y):
		return Min, x, y
	case Equal(test.A, y) && Equal(test.B, x):
		return Max, x, y
	}
	return Const, nil, nil
}

// extremum returns Min or Max if f computes that of two parameters that take, like
// its result, exactly the values of a range. Otherwise it returns Const.
func (f *Func) extremum(r Range) Op {
	other := func(p Param) bool { return p.ByAddress || p.Cells[0] != r }
	if len(f.Params) != 2 || slices.ContainsFunc(f.Params, other) || len(f.Body.List) < 2 {
		return Const
	}
	result := func(e *Expr) *Expr {
		e = single(e)
		if e.Op == Return && e.Range == r {
			return e.A
		}
		return nil
	}
	first, op := f.Body.List[0], Const
	var x, y *Expr
	if choice := result(first); choice != nil && choice.Op == Cond {
		op, x, y = extremum(choice.A, choice.B, choice.C)
	} else if first.Op == If {
		op, x, y = extremum(first.A, result(first.B), result(cmp.Or(first.C, f.Body.List[1])))
	}
	if op == Const || x.Op != Local || y.Op != Local || x.K == y.K {
		return Const
	}
	return op
}
