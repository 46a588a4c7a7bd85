package oracle

import "slices"

// Bisimilar reports whether two systems are strongly timed bisimilar, and whether
// their product was small enough to tell. Their views must observe as many atoms.
func Bisimilar(a, b *System) (bisimilar, known bool) {
	left, leftLegal := a.Start()
	right, rightLegal := b.Start()
	if !leftLegal || !rightLegal {
		return leftLegal == rightLegal, true
	}
	g := newProduct(a, b)
	g.number(position{left, right})
	var challenges [][][]int
	for n := 0; n < len(g.nodes); n++ {
		if n == maxRegions {
			return false, false
		}
		challenges = append(challenges, g.challenges(g.nodes[n]))
	}
	different := make([]bool, len(g.nodes))
	unanswered := func(answers []int) bool {
		return !slices.ContainsFunc(answers, func(n int) bool { return !different[n] })
	}
	for changed := true; changed; {
		changed = false
		for n := range slices.Backward(different) {
			if !different[n] && slices.ContainsFunc(challenges[n], unanswered) {
				different[n], changed = true, true
			}
		}
	}
	return !different[0], true
}

// challenges returns, for all that one side can do, the nodes that the answers of
// the other lead to.
func (g *product) challenges(p position) (challenges [][]int) {
	a, b := g.systems[0], g.systems[1]
	unanswerable := [][]int{nil}
	for i := range a.Observed {
		if a.Observe(p[0], i) != b.Observe(p[1], i) {
			return unanswerable
		}
	}
	for _, d := range [...]int64{instant, g.untilNext(p)} {
		left, leftCan := a.Delay(p[0], d)
		right, rightCan := b.Delay(p[1], d)
		if leftCan != rightCan {
			return unanswerable
		} else if leftCan {
			challenges = append(challenges, []int{g.number(position{left, right})})
		}
	}
	leftMoves, rightMoves := a.Moves(p[0]), b.Moves(p[1])
	answers := make([][]int, len(leftMoves)+len(rightMoves))
	for i, left := range leftMoves {
		for j, right := range rightMoves {
			if left.Action == right.Action {
				n, k := g.number(position{left.Target, right.Target}), len(leftMoves)+j
				answers[i], answers[k] = append(answers[i], n), append(answers[k], n)
			}
		}
	}
	return append(challenges, answers...)
}
