package expr

import "slices"

// MaxSteps bounds the statements, loop rounds and calls of one run, so that code
// that never ends is reported and does not hang.
const MaxSteps = 1 << 24

// cellsPerStep makes work on whole arrays count towards MaxSteps.
const cellsPerStep = 16

// A ClockSet records that code gave a clock a value.
type ClockSet struct{ Clock, Value int32 }

// A Machine runs code. It serves one goroutine.
type Machine struct {
	Memory    []int32                // the variables; Run uses the capacity behind them for frames
	Constants []int32                // the constant tables
	Location  func(process int) Name // for [At]
	ClockSets []ClockSet             // appended to by [SetClock]

	frame    int
	steps    int
	fault    Fault
	returned bool
	result   int64
}

// Run evaluates e. After a fault the value and the memory mean nothing.
func (m *Machine) Run(e *Expr) (int64, Fault) {
	if e == nil {
		return 0, None
	}
	if e.Op == Const {
		return e.K, None
	}
	m.steps, m.fault, m.returned = 0, None, false
	v := m.eval(e)
	return v, m.fault
}

// Steps returns how many steps the last run took, unless its code was a constant.
func (m *Machine) Steps() int { return m.steps }

func (m *Machine) fail(f Fault) {
	if m.fault == None {
		m.fault = f
	}
}

// step counts one round and reports whether to go on.
func (m *Machine) step() bool {
	if m.steps++; m.steps > MaxSteps {
		m.fail(TooLong)
	}
	return m.fault == None && !m.returned
}

// cells returns the n cells at an address. After a fault an address may be
// anything, so they are then blank ones.
func (m *Machine) cells(address int64, n int) []int32 {
	m.steps += n / cellsPerStep
	switch {
	case m.fault != None:
		return make([]int32, n)
	case address >= ConstantBase:
		return m.Constants[address-ConstantBase:][:n]
	}
	return m.Memory[address : address+int64(n)] // a returned struct lies behind the length
}

func (m *Machine) within(r Range, v int64) int32 {
	if !r.Contains(v) {
		m.fail(OutOfRange)
	}
	return int32(v)
}

func (m *Machine) apply(op Op, a, b int64) int64 {
	v, fault := Apply(op, a, b)
	if fault != None {
		m.fail(fault)
	}
	return v
}

// defined runs e and forgets its fault, unless that is a limit.
func (m *Machine) defined(e *Expr) bool {
	earlier := m.fault
	m.eval(e)
	defined := m.fault == None
	if !m.fault.IsLimit() {
		m.fault = earlier
	}
	return defined
}

// eval is small enough to be inlined, which saves a call for most operands.
func (m *Machine) eval(e *Expr) int64 {
	if e.Op == Const {
		return e.K
	}
	return m.compute(e)
}

func (m *Machine) compute(e *Expr) int64 {
	switch e.Op {
	case Var:
		return int64(m.Memory[e.K])
	case Local:
		return int64(m.Memory[m.frame+int(e.K)])
	case Frame:
		return int64(m.frame) + e.K
	case Load:
		address := m.eval(e.A)
		if uint64(address) < uint64(len(m.Memory)) {
			return int64(m.Memory[address])
		}
		return int64(m.cells(address, 1)[0])
	case Index:
		base, i := m.eval(e.A), m.eval(e.B)
		if !e.Range.Contains(i) {
			m.fail(BadIndex)
		}
		return base + (i-int64(e.Range.Low))*e.K
	case Eq:
		return Truth(m.eval(e.A) == m.eval(e.B))
	case NotEq:
		return Truth(m.eval(e.A) != m.eval(e.B))
	case Less:
		return Truth(m.eval(e.A) < m.eval(e.B))
	case LessEq:
		return Truth(m.eval(e.A) <= m.eval(e.B))
	case At:
		return Truth(m.Location(int(e.K)) == e.Name)
	case Not:
		return Truth(m.eval(e.A) == 0)
	case Defined:
		return Truth(m.defined(e.A))
	case And:
		return Truth(m.eval(e.A) != 0 && m.eval(e.B) != 0)
	case Or:
		return Truth(m.eval(e.A) != 0 || m.eval(e.B) != 0)
	case Cond:
		if m.eval(e.A) != 0 {
			return m.eval(e.B)
		}
		return m.eval(e.C)
	case SameCells:
		a, b := m.eval(e.A), m.eval(e.B)
		return Truth(slices.Equal(m.cells(a, int(e.K)), m.cells(b, int(e.K))))
	case Partial:
		return m.partial(e.A)
	case Forall, Exists, Sum, Each:
		return m.iterate(e)
	case Store, Modify, Post, Copy, Clear, SetClock:
		return m.assign(e)
	case Call:
		return m.call(e.Func, e.List)
	case Scope:
		return m.enter(m.push(int(e.K)), e.A)
	case Block:
		m.steps += len(e.List)
		for i := 0; i < len(e.List) && !m.returned && m.fault == None; i++ {
			m.eval(e.List[i])
		}
		return 0
	case If:
		if m.eval(e.A) != 0 {
			m.eval(e.B)
		} else if e.C != nil {
			m.eval(e.C)
		}
		return 0
	case While, DoWhile, Return, Assert:
		m.execute(e)
		return 0
	default:
		a := m.eval(e.A)
		return m.apply(e.Op, a, m.eval(e.B))
	}
}

func (m *Machine) partial(e *Expr) int64 {
	before := m.fault
	v := m.eval(e)
	if m.fault != before && !m.fault.IsLimit() {
		m.fault = Unplaced
	}
	return v
}

func (m *Machine) iterate(e *Expr) int64 {
	var sum int64
	for i := int64(e.Range.Low); i <= int64(e.Range.High) && m.step(); i++ {
		m.Memory[m.frame+int(e.K)] = int32(i)
		switch v := m.eval(e.A); {
		case e.Op == Forall && v == 0:
			return 0
		case e.Op == Exists && v != 0:
			return 1
		case e.Op == Sum:
			sum = m.apply(Add, sum, v)
		}
	}
	return sum + Truth(e.Op == Forall)
}

func (m *Machine) assign(e *Expr) int64 {
	address := m.eval(e.A)
	if e.Op == Clear {
		clear(m.cells(address, int(e.K)))
		return 0
	}
	v := m.eval(e.B)
	switch e.Op {
	case SetClock:
		if v < 0 {
			m.fail(NegativeClock)
		}
		m.ClockSets = append(m.ClockSets, ClockSet{int32(address), m.within(AnyInt(), v)})
		return v
	case Copy:
		m.copy(address, v, e.Cells)
		return address
	}
	cell := &m.cells(address, 1)[0]
	old := int64(*cell)
	if e.Op != Store {
		v = m.apply(Op(e.K), old, v)
	}
	*cell = m.within(e.Range, v)
	if e.Op == Post {
		return old
	}
	return v
}

func (m *Machine) copy(to, from int64, ranges []Range) {
	target := m.cells(to, len(ranges))
	copy(target, m.cells(from, len(ranges)))
	for i, r := range ranges {
		m.within(r, int64(target[i]))
	}
}

// push reserves a frame and returns its address.
func (m *Machine) push(size int) int {
	frame := len(m.Memory)
	m.Memory = slices.Grow(m.Memory, size)[:frame+size]
	return frame
}

// enter runs body in the topmost frame and then pops it.
func (m *Machine) enter(frame int, body *Expr) int64 {
	outer := m.frame
	m.frame = frame
	v := m.eval(body)
	m.frame, m.Memory = outer, m.Memory[:frame]
	return v
}

func (m *Machine) call(f *Func, args []*Expr) int64 {
	frame := m.push(f.Frame)
	cell := frame
	for i, p := range f.Params {
		if v := m.eval(args[i]); p.ByAddress {
			m.copy(int64(cell), v, p.Cells)
		} else {
			m.Memory[cell] = m.within(p.Cells[0], v)
		}
		cell += len(p.Cells)
	}
	if !m.step() {
		m.Memory = m.Memory[:frame]
		return 0
	}
	m.enter(frame, f.Body)
	m.returned = false
	return m.result
}

func (m *Machine) execute(e *Expr) {
	switch e.Op {
	case While, DoWhile:
		if e.Op == DoWhile {
			m.eval(e.B)
		}
		for m.step() && m.eval(e.A) != 0 {
			m.eval(e.B)
		}
	case Return:
		if e.A != nil {
			m.result = int64(m.within(e.Range, m.eval(e.A)))
		}
		m.returned = true
	default:
		if m.eval(e.A) == 0 {
			m.fail(FailedAssertion)
		}
	}
}
