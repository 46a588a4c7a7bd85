package expr_test

import (
	"math/rand/v2"
	"testing"

	"muppa/ta/expr"
)

func randomCode(random *rand.Rand, depth int) *expr.Expr {
	operand := func() *expr.Expr { return randomCode(random, depth-1) }
	cell := func() *expr.Expr {
		return &expr.Expr{Op: expr.Index, A: expr.Number(random.Int64N(2)), B: operand(), K: 2, Range: expr.Range{Low: -1, High: 0}}
	}
	switch kind := random.IntN(12); {
	case depth <= 0 && kind < 6:
		return &expr.Expr{Op: expr.Var, K: random.Int64N(4)}
	case depth <= 0:
		return expr.Number([]int64{-3, -1, 0, 1, 2, 1 << 30}[kind-6])
	case kind == 0:
		return &expr.Expr{Op: expr.Load, A: cell()}
	case kind == 1:
		return &expr.Expr{Op: expr.Post, K: int64(expr.Add), A: cell(), B: operand(), Range: expr.Range{Low: -2, High: 3}}
	case kind == 2:
		return &expr.Expr{Op: expr.Scope, K: 1, A: &expr.Expr{Op: expr.Forall + expr.Op(random.IntN(3)), Range: expr.Range{High: 2}, A: operand()}}
	default:
		return &expr.Expr{Op: expr.Add + expr.Op(random.IntN(int(expr.Cond-expr.Add)+1)), A: operand(), B: operand(), C: operand()}
	}
}

func TestSummariesCoverWhatTheMachineDoes(t *testing.T) {
	random, safe := rand.New(rand.NewPCG(1, 2)), 0
	memory := expr.Memory{Variables: 4, Range: func(int) expr.Range { return expr.Range{Low: -2, High: 3} }}
	for n := range 5000 {
		code := randomCode(random, 1+n%3)
		s := memory.Summarise(code)
		for range 30 {
			before := []int32{random.Int32N(6) - 2, random.Int32N(6) - 2, random.Int32N(6) - 2, random.Int32N(6) - 2}
			m := expr.Machine{Memory: append([]int32(nil), before...)}
			v, fault := m.Run(code)
			if fault != expr.None && !s.MayFault || fault == expr.None && !s.Values.Contains(v) {
				t.Fatalf("code %d on %v gives %d, %s, but its summary is %+v", n, before, v, fault, s)
			}
			for cell, old := range before {
				if _, used := s.Uses[int64(cell)]; fault == expr.None && m.Memory[cell] != old && !used {
					t.Fatalf("code %d changes cell %d, but its summary is %+v", n, cell, s)
				}
			}
		}
		if !s.MayFault {
			safe++
		}
	}
	if safe < 1000 {
		t.Errorf("only %d are found not to fault", safe)
	}
}

func TestSummaryOfEndlessCodeIsIncomplete(t *testing.T) {
	if s := (expr.Memory{}).Summarise(doubling(1)); !s.Incomplete || !s.MayFault || s.Ordered != expr.AllSets {
		t.Errorf("got %+v", s)
	}
}
