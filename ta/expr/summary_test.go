package expr_test

import (
	"math/rand/v2"
	"slices"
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
	case kind == 3 && depth > 1:
		return randomLoop(random, operand)
	case kind == 2:
		return &expr.Expr{Op: expr.Scope, K: 1, A: &expr.Expr{Op: expr.Forall + expr.Op(random.IntN(3)), Range: expr.Range{High: 2}, A: operand()}}
	default:
		return &expr.Expr{Op: expr.Add + expr.Op(random.IntN(int(expr.Cond-expr.Add)+1)), A: operand(), B: operand(), C: operand()}
	}
}

// randomLoop counts a local up or down, and uses it as an index. Its body may change it too.
func randomLoop(random *rand.Rand, operand func() *expr.Expr) *expr.Expr {
	block := func(list ...*expr.Expr) *expr.Expr { return &expr.Expr{Op: expr.Block, List: list} }
	values, address := expr.Range{Low: -4, High: 4}, &expr.Expr{Op: expr.Frame}
	counter, limit := &expr.Expr{Op: expr.Local, Range: values}, expr.Number(random.Int64N(6)-2)
	test, step := &expr.Expr{Op: expr.Less + expr.Op(random.IntN(2)), A: counter, B: limit}, expr.Add
	if random.IntN(2) == 0 {
		test.A, test.B, step = limit, counter, expr.Sub
	}
	move := &expr.Expr{Op: expr.Post, K: int64(step), A: address, B: expr.Number(1), Range: values}
	body := block(&expr.Expr{Op: expr.Load, A: &expr.Expr{Op: expr.Index, A: expr.Number(0), B: counter, K: 1, Range: expr.Range{High: 3}}})
	if random.IntN(4) == 0 {
		body = block(move, body)
	}
	start := &expr.Expr{Op: expr.Store, A: address, B: [...]*expr.Expr{expr.Number(0), expr.Number(3), operand()}[random.IntN(3)], Range: values}
	return &expr.Expr{Op: expr.Scope, K: 1, A: block(block(start), &expr.Expr{Op: expr.While, A: test, B: block(body, block(move))})}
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
				if _, used := s.Uses[int64(cell)]; fault == expr.None && m.Memory[cell] != old && (!used || !slices.Contains(s.Writes, int32(cell))) {
					t.Fatalf("code %d changes cell %d, but its summary is %+v", n, cell, s)
				}
				other := expr.Machine{Memory: slices.Clone(before)}
				other.Memory[cell] = random.Int32N(6) - 2
				if w, otherFault := other.Run(code); !slices.Contains(s.Reads, int32(cell)) && (otherFault != fault || fault == expr.None && w != v) {
					t.Fatalf("code %d reads cell %d, but its summary is %+v", n, cell, s)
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
