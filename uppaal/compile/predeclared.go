package compile

import (
	"math"
	"strings"

	"muppa/ta/expr"
)

const floatingPoint = "floating point (double)"

// predeclared returns the names that every model has.
func predeclared(name string) *symbol {
	for _, t := range [...]struct {
		name      string
		low, high int32
	}{
		{"int8", math.MinInt8, math.MaxInt8}, {"uint8", 0, math.MaxUint8},
		{"int16", math.MinInt16, math.MaxInt16}, {"uint16", 0, math.MaxUint16},
		{"int32", math.MinInt32, math.MaxInt32},
	} {
		switch name {
		case t.name + "_t":
			return &symbol{isType: true, typ: &dataType{kind: Int, values: expr.Range{Low: t.low, High: t.high}, bounded: true, size: 1}}
		case strings.ToUpper(t.name) + "_MIN":
			return &symbol{operand: number(wideType, expr.Number(int64(t.low)))}
		case strings.ToUpper(t.name) + "_MAX":
			return &symbol{operand: number(wideType, expr.Number(int64(t.high)))}
		}
	}
	switch {
	case name == "string":
		return &symbol{isType: true, typ: &dataType{kind: inexact, values: expr.AnyInt(), size: 1, text: true}}
	case name == "abs":
		return &symbol{function: absolute()}
	case name == "cost" || name == "reward":
		return &symbol{operand: foreignValue(inexactType, "a cost (UPPAAL CORA)")}
	case name == "exit" || name == "numOf":
		return &symbol{function: &function{foreign: &fault{cause: "a dynamic template (" + name + ")"}}}
	case strings.Contains(floatConstants, " "+name+" "):
		return &symbol{operand: foreignValue(inexactType, floatingPoint)}
	case strings.Contains(floatFunctions, " "+name+" "):
		return &symbol{function: &function{foreign: &fault{cause: "floating point (" + name + ")"}}}
	}
	return nil
}

// foreignValue returns a variable that is harmless until it is used.
func foreignValue(t *dataType, feature string) operand {
	return operand{typ: t, code: expr.Number(0), place: true, home: &home{foreign: &fault{cause: feature}}}
}

const floatConstants = " M_PI M_PI_2 M_PI_4 M_E M_LOG2E M_LOG10E M_LN2 M_LN10 M_1_PI M_2_PI M_2_SQRTPI M_SQRT2 M_SQRT1_2" +
	" FLT_MIN FLT_MAX DBL_MIN DBL_MAX DBL_EPSILON "

const floatFunctions = " fabs fmod fma fmax fmin fdim exp exp2 expm1 ln log log10 log2 log1p pow sqrt cbrt hypot sin cos tan" +
	" asin acos atan atan2 sinh cosh tanh asinh acosh atanh erf erfc tgamma lgamma ceil floor trunc round fint ldexp" +
	" ilogb logb nextafter copysign fpclassify isfinite isinf isnan isnormal signbit isunordered random random_arcsine" +
	" random_beta random_gamma random_normal random_poisson random_tri random_weibull "

func absolute() *function {
	x := &expr.Expr{Op: expr.Local, Range: expr.AnyInt()}
	body := &expr.Expr{Op: expr.Return, Range: expr.AnyInt(), A: binary(expr.Max, x, binary(expr.Sub, expr.Number(0), x))}
	return &function{
		result: wideType, params: []parameter{{typ: wideType}},
		code: &expr.Func{Params: []expr.Param{{Cells: wideType.ranges()}}, Frame: 1, Body: body},
	}
}
