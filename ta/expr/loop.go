package expr

// countedLoop analyses a loop like for (i = 0; i < n; i++), whose body sees the counter
// only between its start and its limit. It reports whether a block was such a loop.
func (a *analysis) countedLoop(block *Expr) bool {
	if len(block.List) != 2 || block.List[1] == nil || block.List[1].Op != While || a.flow.dead {
		return false
	}
	start, loop := onlyStatement(block.List[0]), block.List[1]
	if start == nil || start.Op != Store || start.A.Op != Frame || loop.B == nil || loop.B.Op != Block || len(loop.B.List) != 2 {
		return false
	}
	local, test, body, step := start.A.K, loop.A, loop.B.List[0], onlyStatement(loop.B.List[1])
	isCounter := func(e *Expr) bool { return e.Op == Local && e.K == local }
	if test.Op != Less && test.Op != LessEq || mayWrite(test, local) || mayWrite(body, local) || !countsBy(step, local) {
		return false
	}
	up := Op(step.K) == Add
	if up && !isCounter(test.A) || !up && !isCounter(test.B) {
		return false
	}
	counter, gap := a.frame+local, Truth(test.Op == Less)
	values := a.eval(start).interval
	if up {
		values = between(values.low, max(values.low, a.test(test.B).high-gap))
	} else {
		values = between(min(values.high, a.test(test.A).low+gap), values.high)
	}
	a.test(test)
	a.repeat(func() {
		a.known[counter] = values
		a.eval(body)
		a.eval(step)
		delete(a.known, counter)
		a.test(test)
	})
	return true
}

func onlyStatement(e *Expr) *Expr {
	if e != nil && e.Op == Block && len(e.List) == 1 {
		return e.List[0]
	}
	return e
}

// countsBy recognises a statement that adds 1 to a local, or takes 1 from it. Below a
// limit that is no extreme, such a step cannot wrap.
func countsBy(step *Expr, local int64) bool {
	return step != nil && (step.Op == Modify || step.Op == Post) && (Op(step.K) == Add || Op(step.K) == Sub) &&
		step.A.Op == Frame && step.A.K == local && step.B.IsConst() && step.B.K == 1 &&
		step.Range.Low > AnyInt().Low && step.Range.High < AnyInt().High
}

// mayWrite reports whether code takes the address of a local, or of an array or struct that may hold it.
func mayWrite(code *Expr, local int64) (may bool) {
	elsewhere := map[*Expr]bool{}
	code.Walk(func(e *Expr) {
		if (e.Op == Store || e.Op == Modify || e.Op == Post) && e.A.Op == Frame && e.A.K != local {
			elsewhere[e.A] = true
		}
		may = may || e.Op == Frame && e.K <= local && !elsewhere[e]
	})
	return may
}
