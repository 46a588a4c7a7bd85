package expr_test

import (
	"fmt"
	"math"
	"math/big"
	"testing"

	"muppa/ta/expr"
)

func TestArithmeticIsExactModulo32Bits(t *testing.T) {
	values := []int64{math.MinInt32, -65536, -7, -2, -1, 0, 1, 2, 3, 30, 31, 32, 33, 64, 46341, math.MaxInt32}
	small := func(b *big.Int) int64 { return min(b.Int64(), 100+b.Int64()%2) } // as good as any larger count
	for op, exact := range map[expr.Op]func(z, a, b *big.Int) *big.Int{
		expr.Add: (*big.Int).Add, expr.Sub: (*big.Int).Sub, expr.Mul: (*big.Int).Mul, expr.Div: (*big.Int).Quo, expr.Mod: (*big.Int).Rem,
		expr.BitAnd: (*big.Int).And, expr.BitOr: (*big.Int).Or, expr.BitXor: (*big.Int).Xor,
		expr.Pow: func(z, a, b *big.Int) *big.Int { return z.Exp(a, b, big.NewInt(1<<32)) },
		expr.Shl: func(z, a, b *big.Int) *big.Int { return z.Lsh(a, uint(small(b))) },
		expr.Shr: func(z, a, b *big.Int) *big.Int { return z.Rsh(a, uint(small(b))) },
	} {
		for _, a := range values {
			for _, b := range values {
				want, wantFault := int64(0), expr.None
				if b == 0 && (op == expr.Div || op == expr.Mod) {
					wantFault = expr.DivisionByZero
				} else if b < 0 && (op == expr.Pow || op == expr.Shl || op == expr.Shr) {
					wantFault = expr.BadShift
				} else {
					z := exact(new(big.Int), big.NewInt(a), big.NewInt(b))
					want = int64(int32(z.Mod(z, big.NewInt(1<<32)).Int64()))
				}
				if got, fault := expr.Apply(op, a, b); got != want || fault != wantFault {
					t.Errorf("operation %d on %d and %d gives %d, %s, want %d, %s", op, a, b, got, fault, want, wantFault)
				}
			}
		}
	}
}

// doubling returns a call of a chain of functions that each call the next twice.
func doubling(last int64) *expr.Expr {
	code := expr.Number(last)
	for range 80 {
		code = &expr.Expr{Op: expr.Call, Func: &expr.Func{Frame: 1, Body: &expr.Expr{Op: expr.Block, List: []*expr.Expr{code, code}}}}
	}
	return code
}

func TestEqualLooksIntoFunctionsOnce(t *testing.T) {
	if !expr.Equal(doubling(1), doubling(1)) || expr.Equal(doubling(1), doubling(2)) || expr.Equal(nil, expr.Number(0)) {
		t.Error("Equal is wrong")
	}
}

func TestEndlessCodeIsStoppedAndTheMachineGoesOn(t *testing.T) {
	m := expr.Machine{Memory: []int32{7}}
	for _, code := range []*expr.Expr{doubling(1), {Op: expr.While, A: expr.Number(1), B: expr.Number(0)}} {
		if _, fault := m.Run(code); fault != expr.TooLong {
			t.Errorf("got %s", fault)
		}
		if v, fault := m.Run(&expr.Expr{Op: expr.Var}); v != 7 || fault != expr.None || len(m.Memory) != 1 {
			t.Errorf("then got %d, %s, with the memory %v", v, fault, m.Memory)
		}
	}
}

func ExampleMachine() {
	// n++, for int[0,2] n at address 0
	increment := &expr.Expr{Op: expr.Modify, K: int64(expr.Add), A: expr.Number(0), B: expr.Number(1), Range: expr.Range{High: 2}}
	m := expr.Machine{Memory: []int32{1}}
	fmt.Println(m.Run(increment))
	_, fault := m.Run(increment)
	fmt.Println(fault)
	// Output:
	// 2 no fault
	// a value is out of range
}
