package dbm_test

import (
	"fmt"

	"muppa/dbm"
)

// Wait until 2 < x ≤ 3, reset y, and wait again.
func Example() {
	const x, y = 1, 2
	var arena dbm.Arena
	z := arena.Origin(3)
	z.Up()
	z.Constrain(dbm.Constraint{J: x, Bound: dbm.Less(-2)}, dbm.Constraint{I: x, Bound: dbm.AtMost(3)})
	delay, _ := z.Window(make(dbm.Valuation, 3)).Pick(dbm.Grains()[0])
	fmt.Println("a first delay:", delay)

	z = arena.Image(z, []dbm.Source{x: {Clock: x}, y: {Offset: 0}})
	z.Up()
	fmt.Println("x - y is at most", z.At(x, y).Constant())
	fmt.Println("x can be 2 or less:", z.Admits(dbm.Constraint{I: x, Bound: dbm.AtMost(2)}))
	// Output:
	// a first delay: 3
	// x - y is at most 3
	// x can be 2 or less: false
}
